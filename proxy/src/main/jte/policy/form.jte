@param String name
@param String text = "mode: default\ncommands:\n  rules:\n    - match: git push *\n      action: approve\n      reason: Pushes are reviewed\n"
@template.ui.form(kind = "policy", name = name, content = @`
  @template.ui.yaml(text = text, rows = 16)
`)
