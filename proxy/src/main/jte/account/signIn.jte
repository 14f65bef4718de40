@param String next = ""
@param boolean passkeys
@param String origin
@template.ui.door(title = "Sign in", origin = origin, content = @`
  @if(passkeys)
    <form class="stack" method="post" hx-post="/sign-in" data-passkey="/sign-in/options">
      <input type="hidden" name="next" value="${next}">
      <button class="primary wide" autofocus>@template.ui.icon(name = "key") Sign in with a passkey</button>
      <p class="problem" role="alert"></p>
    </form>
    <p class="or">or</p>
  @endif
  <form class="stack" method="post" hx-post="/sign-in">
    <input type="hidden" name="next" value="${next}">
    <label>Name <input name="name" autocomplete="username" autocapitalize="none" required></label>
    <label>Password <input name="password" type="password" autocomplete="current-password" required></label>
    <label>Authenticator code <input name="code" class="code" inputmode="numeric" autocomplete="one-time-code" required></label>
    <p class="problem" role="alert"></p>
    <button class="wide${passkeys ? "" : " primary"}">Sign in with a password</button>
  </form>
  <small>First time here, or locked out? Ask an admin for a link, or run <code>toolgate users recover</code> on the gateway's machine.</small>
`)
