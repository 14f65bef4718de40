@param dev.toolgate.console.view.Item item
@param java.util.List<String> permissions
@template.ui.form(kind = "role", name = item.name(), content = @`
  @template.ui.choices(label = "Permissions", name = "permissions", options = permissions, chosen = item.texts("permissions"), hint = "Beyond what a member may do.")
`)
