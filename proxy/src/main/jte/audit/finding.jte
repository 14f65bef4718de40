@param dev.toolgate.audit.Verifier.Finding finding
<div class="stack">
  <h2 id="sheet-title">${finding.intact() ? "The log is sound" : "The log has been changed"}</h2>
  <p class="note ${finding.intact() ? "ok" : "bad"}">${finding.message()}</p>
  <div class="buttons end"><button class="primary" data-close>Done</button></div>
</div>
