@import dev.toolgate.access.admin.EntrySource
@param EntrySource source
@if(!source.editable())<span class="badge">${source == EntrySource.FILE ? "in the file" : "built in"}</span>@endif
