@import dev.toolgate.access.credential.*
@param AuthenticatorOffer offer
<div class="offer">
  $unsafe{Qr.svg(offer.uri())}
  <p>Scan this with your authenticator app, <a href="${offer.uri()}">open it there</a>, or type the key <code id="key">${offer.secret().replaceAll("(.{4})(?=.)", "$1 ")}</code></p>
</div>
<input type="hidden" name="ticket" value="${offer.ticket()}">
<label>The code that the app shows <input name="newCode" class="code" inputmode="numeric" autocomplete="one-time-code" required></label>
