@param String title
@param gg.jte.Content content
@param dev.toolgate.console.view.Viewer viewer = null
@param String origin = null
@template.ui.document(title = title, viewer = viewer, origin = origin, content = @`
<main class="door">
  <p class="brand">@template.ui.icon(name = "gate") Toolgate</p>
  <div class="panel padded stack">
    <h1>${title}</h1>
    ${content}
  </div>
</main>
`)
