@import dev.toolgate.console.view.Text
@param String form
@param String api
@param dev.toolgate.access.admin.Listed item
@param String consequence = ""
@param String verb = "Delete"
@param String then = null
!{String name = item.name();}
<button class="quiet" hx-get="/forms/${form}?name=${Text.inUrl(name)}" hx-target="#sheet-body" aria-label="Edit ${name}">Edit</button>
<button class="quiet danger" hx-delete="/api/v1/${api}/${Text.inUrl(name)}" data-etag="${item.etag()}" data-sure="${verb} ${name}? ${consequence}" data-done="${verb}d ${name}." data-then="${then}" aria-label="${verb} ${name}">${verb}</button>
