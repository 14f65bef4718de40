@import dev.toolgate.console.view.*
@param Viewer viewer
@param java.util.List<Card> cards
@param boolean serverless
@template.ui.page(viewer = viewer, title = "Inbox", section = "Inbox", about = "Calls that wait for a person, oldest first.", actions = @`
  <a class="button" href="/approvals">History</a>
`, content = @`
  <div id="inbox">
    <div id="batch" role="group" aria-label="Several requests at once">
      <label class="tick"><input type="checkbox" data-all aria-label="Select all"> <span data-count>Select all</span></label>
      <form class="refuse" data-deny>
        <input name="reason" placeholder="Reason (optional)" aria-label="Reason for denying the selected requests, which the agent is told" maxlength="2000" autocomplete="off">
        <button disabled aria-describedby="batch-hint">Deny</button>
      </form>
      <form data-allow><button class="primary" disabled aria-describedby="batch-hint">Allow once</button></form>
      <p id="batch-hint" role="status"></p>
      <p class="keys"><kbd>j</kbd> <kbd>k</kbd> move <kbd>x</kbd> select <kbd>d</kbd> deny <kbd>Ctrl+Enter</kbd> go to Allow</p>
    </div>
    <div id="cards">@for(Card card : cards)@template.approval.card(viewer = viewer, card = card)@endfor</div>
    @if(serverless && viewer.can(dev.toolgate.config.Permission.SERVERS_MANAGE))
      @template.ui.empty(icon = "gate", title = "Two steps to your first request", content = @`
        <p>Add the MCP servers that your agents use, then point a client at Toolgate. Calls that need a yes then wait here.</p>
        <div class="buttons"><a class="button primary" href="/servers">1. Add a server</a><a class="button" href="/connections">2. Connect a client</a></div>
      `)
    @else
      @template.ui.empty(icon = "done", title = "Nothing is waiting", content = @`
        <p>When an agent needs a yes, its request appears here by itself. <a href="/account">Switch on notifications</a> to hear of it anywhere.</p>
      `)
    @endif
  </div>
`)
