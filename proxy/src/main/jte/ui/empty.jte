@param String icon
@param String title
@param gg.jte.Content content
<div class="panel empty">
  @template.ui.icon(name = icon)
  <h2>${title}</h2>
  ${content}
</div>
