@import dev.toolgate.console.view.*
@import java.util.List
@param Viewer viewer
@param Item item
@param List<String> policies
@param List<String> servers
@param List<String> users
@param List<String> channels
@template.ui.form(kind = "connection", name = item.name(), title = "Connect a client", submit = "Create", content = @`
  @template.ui.select(label = "Policy", name = "policy", options = policies, chosen = item.has("policy") ? item.text("policy") : "default")
  @if(users.size() > 1 && !item.has("user"))
    @template.ui.select(label = "Belongs to", name = "user", options = users, chosen = viewer.name())
  @endif
  @template.ui.choices(label = "Servers", name = "servers", options = servers, chosen = item.texts("servers"), all = "All servers", allChosen = !item.has("servers"))
  @template.connection.scopes(chosen = item.texts("scopes"), all = "All kinds", allChosen = !item.has("scopes"))
  @if(!channels.isEmpty())
    @template.ui.select(label = "Serves a chat bot in", name = "channel", options = channels, chosen = item.text("channel"), none = "No chat")
  @endif
`)
