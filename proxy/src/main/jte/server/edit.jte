@param dev.toolgate.console.view.Editing<?> editing
@template.ui.form(kind = "server", editing = editing, content = @`
  @template.ui.yaml(text = editing.text())
`)
