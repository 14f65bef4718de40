@param java.util.List<String> chosen
@param String all = null
@param boolean allChosen = false
@template.ui.choices(label = "Kinds of tool", name = "scopes", options = java.util.stream.Stream.of(dev.toolgate.policy.model.ToolKind.values()).map(Object::toString).toList(), chosen = chosen, all = all, allChosen = allChosen, meanings = java.util.Map.of(
  "read", "files, lists and the web", "edit", "write and delete files", "shell", "run commands", "terminal", "type into a running program",
  "observe", "look at the screen", "act", "use the mouse and keyboard", "tunnel", "open network tunnels", "other", "every other tool"))
