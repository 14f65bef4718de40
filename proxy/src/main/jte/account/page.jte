@param dev.toolgate.console.view.Viewer viewer
@param dev.toolgate.access.account.OwnAccount.Credentials has
@param boolean passkeys
@template.ui.page(viewer = viewer, title = "Your account", section = "Account", about = "Signed in as " + viewer.name() + ", with the role " + viewer.actor().role() + ".", actions = @`
  <button class="quiet" hx-post="/account/sign-out" name="everywhere" value="yes">Sign out everywhere</button>
  <button hx-post="/account/sign-out">Sign out</button>
`, content = @`
  <section>
    <h2>Notifications</h2>
    <ul class="panel rows">
      <li>
        <div><strong>Push to this device</strong><small data-push-status role="status"></small></div>
        <div class="buttons"><button type="button" data-push>Switch notifications on</button></div>
      </li>
    </ul>
    <script src="/push.js" type="module"></script>
  </section>
  <section>
    <h2>Passkeys</h2>
    <ul class="panel rows" id="passkeys" data-follow>
      @for(var passkey : has.passkeys())
        <li data-key="${passkey.id()}">
          <div><strong>${passkey.label()}</strong><small>Added @template.ui.time(at = passkey.createdAt())@if(passkey.usedAt() != null) · last used @template.ui.time(at = passkey.usedAt())@endif</small></div>
          <div class="buttons"><button class="quiet danger" hx-post="/account/passkeys/remove" name="passkeyId" value="${passkey.id()}" data-done="Removed ${passkey.label()}." data-proof="Remove ${passkey.label()}" aria-label="Remove ${passkey.label()}">Remove</button></div>
        </li>
      @endfor
      <li>
        @if(passkeys)
          <form class="inline" hx-post="/account/passkeys" data-done="The passkey was added." data-proof="Add a passkey" data-create="/account/passkey-options">
            <label>Name for another passkey <input name="label" placeholder="Phone" maxlength="60"></label>
            <button>Add a passkey</button>
            <p class="problem" role="alert"></p>
          </form>
        @else
          <small>Browsers offer passkeys only where <code>publicUrl</code> is an https host name, or localhost.</small>
        @endif
      </li>
    </ul>
  </section>
  <section>
    <h2>Authenticator and password</h2>
    <ul class="panel rows" id="authenticator" data-follow>
      <li data-key="app">
        <div><strong>Authenticator app</strong><small>${has.authenticatorInFile() ? "Set in the configuration file." : has.authenticator() ? "Set up. Its codes approve requests here, in a terminal and in a chat." : "Not set up. You need one to approve from a terminal or a chat."}</small></div>
        @if(!has.authenticatorInFile())
          <div class="buttons">
            <button hx-get="/account/authenticator" hx-target="#sheet-body">${has.authenticator() ? "Replace" : "Set up"}</button>
            @if(has.authenticator())<button class="quiet danger" hx-post="/account/authenticator/remove" data-sure="Remove the authenticator? Your password goes with it." data-done="The authenticator was removed." data-proof="Remove the authenticator">Remove</button>@endif
          </div>
        @endif
      </li>
      @if(has.authenticator())
        <li>
          <form class="inline" method="post" hx-post="/account/password" data-done="Your password was set." data-proof="Set your password">
            <input hidden autocomplete="username" value="${viewer.name()}">
            @template.account.password()
            <button>${has.password() ? "Change" : "Set"} password</button>
            <p class="problem" role="alert"></p>
          </form>
        </li>
      @endif
    </ul>
  </section>
  <section>
    <h2>Command line and API</h2>
    <ul class="panel rows" id="api-token" data-follow>
      <li data-key="token">
        <div><strong>API token</strong><small>${has.token() ? "You have one. A new one replaces it." : "None has been issued to you."} Never give it to an agent.</small></div>
        <div class="buttons">
          <button hx-post="/account/token" hx-target="#sheet-body" data-proof="Make an API token">New token</button>
          @if(has.token())<button class="quiet danger" hx-delete="/api/v1/me/token" data-sure="Revoke your API token?" data-done="Your API token was revoked.">Revoke</button>@endif
        </div>
      </li>
    </ul>
  </section>
`)
