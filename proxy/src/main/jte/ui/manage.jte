@import dev.toolgate.console.view.Text
@param String form
@param String api
@param String name
@param String consequence = ""
@param String verb = "Delete"
@param String then = null
<button class="quiet" hx-get="/forms/${form}?name=${Text.inUrl(name)}" hx-target="#sheet-body" aria-label="Edit ${name}">Edit</button>
<button class="quiet danger" hx-delete="/api/v1/${api}/${Text.inUrl(name)}" data-sure="${verb} ${name}? ${consequence}" data-then="${then}" aria-label="${verb} ${name}">${verb}</button>
