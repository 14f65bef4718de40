@import dev.toolgate.access.admin.*
@import dev.toolgate.console.view.*
@import java.util.List
@param Editing<GroupView> editing
@param List<String> users
@param List<String> servers
@template.ui.form(kind = "group", editing = editing, content = @`
  @template.ui.choices(label = "Members", name = "members", options = users, chosen = editing.or(GroupView::members, List.of()))
  @template.ui.choices(label = "Servers", name = "servers", options = servers, chosen = editing.or(GroupView::servers, List.of()), hint = "Only members reach these, even among admins.")
`)
