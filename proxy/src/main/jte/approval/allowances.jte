@import dev.toolgate.console.view.*
@import dev.toolgate.approval.*
@param Viewer viewer
@param java.util.List<Allowance> allowances
@param java.util.List<Escalations.Moved> moved
@template.ui.page(viewer = viewer, title = "Allowances", section = "Allowances", about = "Each remembered yes, under which calls run without asking.", content = @`
  <div id="allowances" data-follow>
    @if(allowances.isEmpty())
      @template.ui.empty(icon = "allowances", title = "Nothing is remembered", content = @`<p>Allow a request for the session or always, and it is listed here until it ends or you revoke it.</p>`)
    @else
      <ul class="panel rows">
        @for(Allowance allowance : allowances)
          <li data-key="${allowance.id()}">
            <div>
              <span><code>${Text.line(allowance.covers())}</code> <span class="badge">${allowance.scope().toString()}</span></span>
              <small>${Text.line(allowance.tool())} · ${allowance.connection()}@if(allowance.sender() != null), sender ${Text.line(allowance.sender())}@endif · given by ${allowance.grantedBy()}, @template.ui.time(at = allowance.createdAt())</small>
            </div>
            <div class="buttons"><button class="quiet danger" hx-delete="/api/v1/allowances/${allowance.id()}" data-done="Revoked." aria-label="Revoke ${allowance.covers()}">Revoke</button></div>
          </li>
        @endfor
      </ul>
    @endif
  </div>
  <section id="escalations" data-follow>
    <h2>Demotions and promotions</h2>
    <ul class="panel rows">
      @for(Escalations.Moved each : moved)
        <li data-key="${each.connection().name()}">
          <div>
            <span><strong>${each.connection().name()}</strong> <span class="badge ${each.trust().level().toString()}">${each.trust().level().toString()}</span></span>
            <small>${each.trust().level() == dev.toolgate.policy.Caller.Standing.DEMOTED ? "Every call asks a person. Successes in a row since: " + each.trust().successes() + "." : "Low-risk calls run without asking."}</small>
          </div>
          @if(viewer.can(dev.toolgate.config.Permission.POLICIES_MANAGE))
            <div class="buttons"><button hx-delete="/api/v1/escalations/${Text.inUrl(each.connection().name())}" data-done="Reset." aria-label="Reset ${each.connection().name()}">Reset</button></div>
          @endif
        </li>
      @else
        <li class="muted">Every connection follows its policy's mode.</li>
      @endfor
    </ul>
  </section>
`)
