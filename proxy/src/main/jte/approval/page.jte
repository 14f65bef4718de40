@import dev.toolgate.console.view.*
@param Viewer viewer
@param Card card
@template.ui.page(viewer = viewer, title = "Request " + card.id(), section = "Inbox", actions = @`
  <a class="button" href="/">Inbox</a>
`, content = @`
  @template.approval.card(viewer = viewer, card = card)
`)
