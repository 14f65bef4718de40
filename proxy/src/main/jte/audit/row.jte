@import dev.toolgate.audit.LinkedRecord
@import dev.toolgate.console.view.*
@param Viewer viewer
@param AuditRow row
<details data-key="${row.records().get(0).seq()}">
  <summary>
    <small>@template.ui.time(at = row.time())</small>
    <span class="who">${row.who()}</span>
    <span class="what">@if(!row.tool().isEmpty())<small>${Text.line(row.tool())}</small> @endif<code>${row.glimpse()}</code></span>
    <span class="end"><small>${Text.line(row.decision())}</small> <span class="badge ${row.outcome().tone()}">${row.outcome().word()}</span></span>
  </summary>
  <div class="stack">
    @if(!row.changes().isEmpty())
      <table class="changes">
        <thead><tr><th>Entry</th><th>Key</th><th>Before</th><th>After</th></tr></thead>
        <tbody>
          @for(AuditRow.Change change : row.changes())
            <tr><td>${change.entry()}</td><td><code>${Text.line(change.key())}</code></td>
              @for(String value : java.util.List.of(change.from(), change.to()))<td>@if(value.isEmpty())<small>not set</small>@else<code>${value}</code>@endif</td>@endfor
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    !{String arguments = row.arguments(); var whole = row.excerptOf();}
    @if(row.showsArguments())<section><h3>Arguments</h3>@template.approval.fields(fields = AuditRow.fields(dev.toolgate.json.Json.read(arguments)))</section>
    @elseif(arguments != null)<p class="note">The arguments are too long to show here. The export has them.</p>@endif
    @if(whole != null)<p class="note">This is an excerpt, with [cut] at each gap. The whole arguments had ${Text.count(whole.path("bytes").asLong(), "byte")} and the SHA-256 <code>${whole.path("sha256").asText()}</code>.</p>@endif
    @if(row.approval() != null && viewer.can(dev.toolgate.config.Permission.APPROVALS_DECIDE))<p><a href="/approvals/${row.approval()}">Request ${row.approval()}</a></p>@endif
    @if(row.trail().cut())<p class="note">What came next lies further on in the log than a page looks. Search for the id under <code>approval</code> or <code>call</code> below.</p>@endif
    <div class="steps">
      @for(LinkedRecord step : row.records())
        <details>
          <summary>${step.type().toString()} <small>@template.ui.time(at = AuditRow.time(step))@if(step.detail().hasNonNull("reason")) · ${Text.prose(dev.toolgate.text.Visible.shortened(step.detail().get("reason").asText(), 300))}@endif</small></summary>
          @if(AuditRow.fits(step.entry().detail()))@template.approval.fields(fields = AuditRow.fields(step.detail()))
          @else<p class="note">The detail is too long to show here. The export has it.</p>@endif
          <small>Record ${step.seq()} · ${AuditRow.time(step).toString()} · <code>${step.stored().hash()}</code></small>
        </details>
      @endfor
    </div>
  </div>
</details>
