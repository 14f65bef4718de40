@import dev.toolgate.access.credential.Passwords
<label>New password <small>At least ${Passwords.SHORTEST} characters.</small>
  <input name="password" type="password" autocomplete="new-password" minlength="${Passwords.SHORTEST}" required>
</label>
