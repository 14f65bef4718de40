@import dev.toolgate.console.view.*
@param Viewer viewer
@param java.util.List<dev.toolgate.hooks.HookView> hooks
@template.ui.page(viewer = viewer, title = "Hooks", section = "Hooks", about = "They carry each request to its approvers by push, email, chat or webhook.", actions = @`
  @template.ui.open(form = "hook", label = "New hook")
`, content = @`
  <ul class="panel rows" id="hooks" data-follow>
    @for(var hook : hooks)
      <li data-key="${hook.name()}">
        <div>
          <span><strong>${hook.name()}</strong> <span class="badge ${hook.status()}">${hook.status()}</span>@if(hook.inFile()) <span class="badge">in the file</span>@endif</span>
          <small>${hook.type()}@if(hook.unsent() > 0) · ${Text.count(hook.unsent(), "notice")} not yet sent@endif</small>
          @if(!hook.failures().isEmpty())
            @if(hook.status().equals("failing"))<p class="note bad">${Text.line(hook.failures().get(0).error())}</p>@endif
            <details>
              <summary>${Text.count(hook.failures().size(), "recent failure")}</summary>
              <ul class="failures">
                @for(var failure : hook.failures())
                  <li><small>@template.ui.time(at = failure.time())@if(failure.approval() != null) · <a href="/approvals/${failure.approval()}">request ${failure.approval()}</a>@endif</small> ${Text.line(failure.error())}</li>
                @endfor
              </ul>
            </details>
          @endif
        </div>
        <div class="buttons">
          @if(!hook.inFile() && hook.entry() != null)@template.ui.manage(form = "hook", api = "hooks", item = hook)@endif
          <button hx-post="/api/v1/hooks/${Text.inUrl(hook.name())}/test" data-done="The test was delivered.">Send a test<span class="unseen"> through ${hook.name()}</span></button>
        </div>
      </li>
    @endfor
  </ul>
`)
