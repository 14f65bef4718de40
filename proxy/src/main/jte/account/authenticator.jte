@param dev.toolgate.access.credential.AuthenticatorOffer offer
<form class="stack" hx-post="/account/authenticator" data-done="The authenticator is set up." data-proof="Confirm with your present factor">
  <h2 id="sheet-title">Set up an authenticator app</h2>
  @template.account.offer(offer = offer)
  @template.ui.submit(label = "Save")
</form>
