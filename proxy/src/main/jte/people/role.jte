@param dev.toolgate.console.view.Item item
@param java.util.List<String> permissions
@template.ui.form(kind = "role", name = item.name(), content = @`
  @template.ui.choices(label = "Permissions", name = "permissions", options = permissions, chosen = item.texts("permissions"), hint = "Beyond what a member may do.", meanings = java.util.Map.of(
    "approvals.decide", "see and answer everyone's requests", "audit.read", "search and export the log", "servers.manage", "add and change remote servers",
    "policies.manage", "write policies and offer them", "users.manage", "manage people, groups and their connections"))
`)
