@import dev.toolgate.console.view.*
@param Viewer viewer
@param Chart chart
@param Item search
@param String query
@param java.util.List<AuditRow> records
@param String next = null
@template.ui.page(viewer = viewer, title = "Audit", section = "Audit", about = "Every call and change, in a hash chain.", actions = @`
  <button hx-get="/audit/verify" hx-target="#sheet-body">Verify the chain</button>
`, content = @`
  @template.audit.chart(chart = chart, query = query)
  <form class="inline" action="/audit" role="search">
    <input type="hidden" name="span" value="${chart.span().toString()}">
    <label>Text <input type="search" name="text" value="${search.text("text")}"></label>
    @template.ui.select(label = "Type", name = "type", options = java.util.stream.Stream.of(dev.toolgate.audit.Event.Type.values()).map(Object::toString).toList(), chosen = search.text("type"), none = "any")
    <label>Connection <input name="connection" value="${search.text("connection")}" autocapitalize="none"></label>
    <label>Tool <input name="tool" value="${search.text("tool")}" placeholder="mcp__server__tool" autocapitalize="none"></label>
    <label>Since <small>UTC</small> <input type="date" name="since" value="${search.text("since")}"></label>
    <button class="primary">Search</button>
  </form>
  @if(records.isEmpty())
    @template.ui.empty(icon = "audit", title = next == null ? "No records match" : "None among these records", content = @`
      <p>${next == null ? "Every call that an agent makes, and every change by an admin, is recorded here." : "A search looks through part of the log at a time. Go on to older records."}</p>
    `)
  @else
    <div class="panel records">
      <h2 class="unseen">Records</h2>
      @for(AuditRow each : records)
        <details>
          <summary>
            <small>@template.ui.time(at = each.item().time("time"))</small>
            <span class="badge ${each.tone()}">${each.item().text("type")}</span>
            <span>@if(each.item().has("connection"))<small>${each.item().text("connection")}</small> @endif<code>${each.glimpse()}</code></span>
          </summary>
          <div class="stack">
            @for(String key : java.util.List.of("arguments", "detail"))
              @if(each.item().has(key))
                @if(each.tooLong(key))<p class="note">Too long to show here: ${key}. The export has all of it.</p>
                @else<section><h3>${key.equals("detail") ? "Detail" : "Arguments"}</h3>@template.approval.fields(fields = each.fields(key))</section>@endif
              @endif
            @endfor
            <small>Record ${each.item().text("seq")} · ${each.item().text("time")} · <code>${each.item().text("hash")}</code></small>
          </div>
        </details>
      @endfor
    </div>
  @endif
  <div class="heading">
    <div>@if(next != null)<a class="button" href="/audit?${query}span=${chart.span().toString()}&amp;cursor=${next}">Older</a>@endif</div>
    <p>Export every match as <a href="/api/v1/audit/export?${query}format=jsonl">JSON lines</a> or <a href="/api/v1/audit/export?${query}format=csv">CSV</a></p>
  </div>
`)
