@param String kind
@param String name
@param gg.jte.Content content
@param String title = null
@param String submit = "Save"
<form class="stack" hx-post="/forms/${kind}" hx-target="#sheet-body" autocomplete="off">
  @if(name.isEmpty())
    <h2 id="sheet-title">${title == null ? "New " + kind : title}</h2>
    <label>Name <input name="name" required autofocus autocapitalize="none" spellcheck="false"></label>
  @else
    <h2 id="sheet-title">Edit ${name}</h2>
    <input type="hidden" name="name" value="${name}">
    <input type="hidden" name="replaces" value="yes">
  @endif
  ${content}
  @template.ui.submit(label = name.isEmpty() ? submit : "Save")
</form>
