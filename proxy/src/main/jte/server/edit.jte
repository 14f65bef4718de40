@param String name
@param String text
@template.ui.form(kind = "server", name = name, content = @`
  @template.ui.yaml(text = text)
`)
