@import dev.toolgate.console.view.*
@param Viewer viewer
@param dev.toolgate.access.oauth.ConsentStep.Ask ask
@template.ui.door(title = "Connect a client?", viewer = viewer, content = @`
  <p>A client that calls itself <strong><bdi>${ask.clientName()}</bdi></strong> asks to use tools as <strong>${viewer.name()}</strong>.@if(ask.clientHost() != null) Its description comes from <strong>${ask.clientHost()}</strong>.@endif</p>
  <div class="note warn">
    Access goes to <strong class="host">${Text.line(ask.redirectHost())}</strong>
    @if(ask.onDevice())
      That is a program on this device, and any program can claim that name. Go on only if you have just started this sign-in.
    @else
      Go on only if you trust that site and have just started this sign-in there.
    @endif
  </div>
  <form class="stack consent" method="post" hx-post="/oauth/authorize" data-enter="nothing" data-done="Your answer was sent to the client.">
    <input type="hidden" name="ticket" value="${ask.ticket()}">
    @if(ask.policies().isEmpty())
      <p>No policy is offered to you yet, so you cannot connect a client. Ask an admin to offer one.</p>
    @else
      @template.ui.select(label = "Policy", name = "policy", options = ask.policies(), preferred = "default")
      @template.connection.scopes(chosen = ask.scopes().stream().map(Object::toString).toList())
      @template.ui.choices(label = "Servers", name = "servers", options = ask.servers(), chosen = java.util.List.of(), all = "All that I can reach, now and later", allChosen = true)
    @endif
    @template.ui.allowOrDeny(mayAllow = !ask.policies().isEmpty())
  </form>
`)
