@param String title
@param String about
@param String secret
@param java.time.Instant until = null
<div class="stack" data-changed>
  <h2 id="sheet-title">${title}</h2>
  <p>${about}</p>
  @template.ui.copy(text = secret)
  <p class="muted">It is shown only now.@if(until != null) It expires @template.ui.time(at = until).@endif</p>
  <div class="buttons end"><button class="primary" data-close>Done</button></div>
</div>
