@param String kind
@param dev.toolgate.console.view.Editing<?> editing
@param gg.jte.Content content
@param String title = null
@param String submit = "Save"
<form class="stack" hx-post="/forms/${kind}" hx-target="#sheet-body" data-done="The ${kind} was saved." autocomplete="off">
  <h2 id="sheet-title">${!editing.isNew() ? "Edit " + editing.name() : title == null ? "New " + kind : title}</h2>
  @if(editing.isNew())
    <label>Name <input name="name" required autofocus autocapitalize="none" spellcheck="false"></label>
  @else
    <input type="hidden" name="name" value="${editing.name()}">
    <input type="hidden" name="kind" value="${kind}">
    <input type="hidden" name="etag" value="${editing.etag()}">
    <input type="hidden" name="before" value="${editing.text()}">
    <div data-conflict></div>
  @endif
  ${content}
  @template.ui.submit(label = editing.isNew() ? submit : "Save")
</form>
