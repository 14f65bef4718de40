@param dev.toolgate.console.view.Item item
@param java.util.List<String> users
@param java.util.List<String> servers
@template.ui.form(kind = "group", name = item.name(), content = @`
  @template.ui.choices(label = "Members", name = "members", options = users, chosen = item.texts("members"))
  @template.ui.choices(label = "Servers", name = "servers", options = servers, chosen = item.texts("servers"), hint = "Only members reach these, even among admins.")
`)
