@import dev.toolgate.console.view.*
@param String path
@param java.util.List<dev.toolgate.upstream.admin.ServerView.Change> changes
<form class="panel padded stack" hx-post="${path}/accept" data-key="changes" data-done="The changes were accepted.">
  <h2>Changed definitions</h2>
  <p class="muted">A model reads a tool's definition as instructions, so these tools are withheld until you accept what changed.</p>
  @for(int i = 0; i < changes.size(); i++)
    <input type="hidden" name="tool${i}" value="${changes.get(i).tool()}">
    <input type="hidden" name="digest${i}" value="${changes.get(i).digest()}">
    <dl class="fields">
      @for(var difference : changes.get(i).differences())
        <div class="edit">
          <dt><strong>${Text.line(changes.get(i).tool())}</strong> ${Text.line(difference.path())}</dt>
          <dd>@template.ui.diff(diff = Diff.ofValues(difference.before(), difference.after()))</dd>
        </div>
      @endfor
    </dl>
  @endfor
  <p class="problem" role="alert"></p>
  <p><button class="primary">Accept these changes</button></p>
</form>
