@param dev.toolgate.console.view.Item item
@param java.util.List<String> roles
@template.ui.form(kind = "user", name = item.name(), title = "Invite a person", submit = "Make the invitation", content = @`
  @template.ui.select(label = "Role", name = "role", options = roles, chosen = item.has("role") ? item.text("role") : "member")
  <label>Email <small>Optional. An email hook sends requests there.</small><input name="email" type="email" value="${item.text("email")}"></label>
  @if(item.has("name"))
    <label class="tick"><input type="checkbox" name="disabled" checked="${item.is("disabled")}"> Disabled: ends their connections, allowances and approvals</label>
  @endif
`)
