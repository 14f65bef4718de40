@param String name
@param String kind
@param String etag = null
@param dev.toolgate.console.view.Diff diff = null
<div class="note warn stack">
  @if(etag == null)
    <p><b>${name} has been deleted since you opened this form.</b> Saving does not bring it back.</p>
  @else
    <p><b>${name} has been changed since you opened this form.</b>@if(diff == null) The change is to something that is not shown here, such as a secret.@endif</p>
    @if(diff != null)@template.ui.diff(diff = diff)@endif
    <label class="tick"><input type="checkbox" name="overwrite" value="${etag}"> Save my version over that change</label>
    <p><button type="button" hx-get="/forms/${dev.toolgate.console.view.Text.inUrl(kind)}?name=${dev.toolgate.console.view.Text.inUrl(name)}" hx-target="#sheet-body">Discard my version, and edit the new one</button></p>
  @endif
</div>
