@param java.util.List<String> chosen
@param String all = null
@param boolean allChosen = false
@template.ui.choices(label = "Kinds of tool", name = "scopes", options = java.util.stream.Stream.of(dev.toolgate.policy.model.ToolKind.values()).map(Object::toString).toList(), chosen = chosen, all = all, allChosen = allChosen)
