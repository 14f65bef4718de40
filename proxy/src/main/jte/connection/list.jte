@import dev.toolgate.console.view.*
@param Viewer viewer
@param java.util.List<Item> connections
@param boolean mayConnect
@template.ui.page(viewer = viewer, title = "Connections", section = "Connections", about = "Each AI client has its own credential, policy and reach.", actions = @`
  @if(mayConnect)@template.ui.open(form = "connection", label = "Connect a client")@endif
`, content = @`
  @if(connections.isEmpty())
    @template.ui.empty(icon = "connections", title = "No client is connected", content = @`
      <p>${mayConnect ? "Connect a client to get its token, with a snippet that is ready to paste." : "No policy is offered to you yet. Ask an admin to offer one, and you can connect clients of your own."}</p>
    `)
  @else
    <ul class="panel rows">
      @for(Item each : connections)
        <li>
          <div>
            <span><strong>${each.name()}</strong> @template.ui.source(item = each)
              @if(each.has("client"))<span class="badge">OAuth: ${Text.line(each.text("client"))}</span>@endif
              @if(each.has("suspended"))<span class="badge failed">suspended</span>@endif
            </span>
            <small>${each.text("user")} · policy ${each.text("policy")} · servers: ${each.joined("servers")} · tools: ${each.joined("scopes")}@if(each.has("channel")) · chat ${each.text("channel")}@endif</small>
            @if(each.has("suspended"))<small>${each.text("suspended")}</small>@endif
          </div>
          @if(each.editable())
            <div class="buttons">
              @if(!each.has("client"))<button class="quiet" hx-post="/connections/${Text.inUrl(each.name())}/token" hx-target="#sheet-body" data-sure="Replace the token of ${each.name()}? The present one stops working at once.">New token</button>@endif
              @template.ui.manage(form = "connection", api = "connections", name = each.name(), verb = "Revoke", consequence = "Its client loses access at once.")
            </div>
          @endif
        </li>
      @endfor
    </ul>
  @endif
  @if(mayConnect)
    <section>
      <h2>Or let the client sign in</h2>
      <p class="muted">A client that supports OAuth needs only this address. It sends you here to choose what it may use.</p>
      @template.ui.copy(text = viewer.origin() + dev.toolgate.access.Issuer.MCP)
    </section>
  @endif
`)
