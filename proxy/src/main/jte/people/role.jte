@import dev.toolgate.access.admin.*
@import dev.toolgate.console.view.*
@import java.util.List
@param Editing<RoleView> editing
@param List<String> permissions
@template.ui.form(kind = "role", editing = editing, content = @`
  @template.ui.choices(label = "Permissions", name = "permissions", options = permissions, chosen = editing.or(RoleView::permissions, List.of()), hint = "Beyond what a member may do.", meanings = java.util.Map.of(
    "approvals.decide", "see and answer everyone's requests", "audit.read", "search and export the log", "servers.manage", "add and change remote servers",
    "policies.manage", "write policies and offer them", "users.manage", "manage people, groups and their connections"))
`)
