@import dev.toolgate.console.view.Text
@param java.util.List<String> added
@param java.util.List<String> notes
<div class="stack" data-changed>
  <h2 id="sheet-title">${Text.count(added.size(), "server")} added</h2>
  @if(!added.isEmpty())<p>${String.join(", ", added)}</p>@endif
  @for(String note : notes)<p class="note warn">${Text.line(note)}</p>@endfor
  <div class="buttons end"><button class="primary" data-close>Done</button></div>
</div>
