@import dev.toolgate.access.credential.*
@param Links.Link link
@param String path
@param AuthenticatorOffer offer = null
@param boolean passkeys
@param String origin
@template.ui.door(origin = origin, title = link.purpose() == Links.Purpose.SET_UP ? "Set up Toolgate" : link.purpose() == Links.Purpose.INVITATION ? "Welcome to Toolgate" : "Get back in", content = @`
  <p>Choose how you sign in and approve requests as <strong>${link.user()}</strong>.</p>
  @if(link.purpose() == Links.Purpose.RECOVERY)
    <p class="note warn">This replaces your passkeys, password, authenticator and API token.</p>
  @endif
  @if(passkeys)
    <form class="stack" method="post" hx-post="${path}" data-create="${path}/options">
      <button class="primary wide" autofocus>@template.ui.icon(name = "key") Create a passkey</button>
      <p class="problem" role="alert"></p>
      <small>Your fingerprint, face or device PIN then approves a request.</small>
    </form>
  @endif
  <details open="${!passkeys}">
    <summary>Use a password and an authenticator app</summary>
    <form class="stack" method="post" hx-post="${path}">
      <input hidden autocomplete="username" value="${link.user()}">
      @template.account.password()
      @if(offer != null)
        <div class="stack" data-kept="${Authenticators.OFFER_LIFE.minusMinutes(1).toSeconds()}">@template.account.offer(offer = offer)</div>
      @else
        <p class="muted">Your authenticator is the one in the configuration file.</p>
      @endif
      <p class="problem" role="alert"></p>
      <button class="wide${passkeys ? "" : " primary"}">Finish</button>
    </form>
  </details>
`)
