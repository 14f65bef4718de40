@import dev.toolgate.access.admin.*
@import dev.toolgate.console.view.*
@import java.util.List
@param Editing<UserView> editing
@param List<String> roles
@param List<String> policies
@template.ui.form(kind = "user", editing = editing, title = "Invite a person", submit = "Make the invitation", content = @`
  @template.ui.select(label = "Role", name = "role", options = roles, chosen = editing.or(UserView::role, "member"))
  <label>Email <small>Optional. An email hook sends requests there.</small><input name="email" type="email" value="${editing.or(UserView::email, (String) null)}"></label>
  @template.ui.choices(label = "Policies that they may use", name = "policies", options = policies, chosen = editing.or(UserView::policies, policies.contains("default") ? List.of("default") : List.<String>of()), hint = "For clients that they connect themselves. Owners and admins may use all, and a policy can also be offered to a group.")
  @if(!editing.isNew())
    <label class="tick"><input type="checkbox" name="disabled" checked="${editing.item().disabled()}"> Disabled: ends their connections, allowances and approvals</label>
  @endif
`)
