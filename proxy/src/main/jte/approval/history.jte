@import dev.toolgate.console.view.*
@param Viewer viewer
@param java.util.List<Card> cards
@param String next = null
@template.ui.page(viewer = viewer, title = "History", section = "Inbox", about = "Every request, newest first.", actions = @`
  <a class="button" href="/">Inbox</a>
`, content = @`
  @if(cards.isEmpty())
    @template.ui.empty(icon = "inbox", title = "No requests yet", content = @`<p>Each request stays here, with who answered it.</p>`)
  @else
    <ul class="panel rows">
      @for(Card card : cards)
        <li>
          <div>
            <a href="/approvals/${card.id()}"><code>${card.glimpse()}</code></a>
            <small>${Text.line(card.tool())} on ${card.item().text("server")} · ${card.item().text("connection")} · @template.ui.time(at = card.item().time("createdAt"))</small>
          </div>
          <span class="badge ${card.item().text("status")}">${card.item().text("status")}</span>
        </li>
      @endfor
    </ul>
  @endif
  @if(next != null)<p><a class="button" href="/approvals?cursor=${next}">Older</a></p>@endif
`)
