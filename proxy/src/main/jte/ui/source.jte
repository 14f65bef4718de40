@param dev.toolgate.console.view.Item item
@if(!item.editable())<span class="badge">${item.text("source").equals("file") ? "in the file" : "built in"}</span>@endif
