@import dev.toolgate.console.view.*
@param Viewer viewer
@param Card card
!{Item item = card.item();}
@if(!card.pending())
  <p class="note ${item.text("status")}">
    <strong>${item.text("status").equals("used") ? "Allowed, and sent" : item.text("status").equals("approved") ? "Allowed" : item.text("status").equals("denied") ? "Denied" : "Expired"}</strong>
    @if(item.has("decidedBy")) · answered by ${item.text("decidedBy")}@endif
    @if(item.has("note"))<br>${Text.line(item.text("note"))}@endif
  </p>
@else
  <div class="answer">
    <div class="stack controls">
      @if(card.mayApprove())
        <form class="stack" data-allow>
          @if(item.is("mayRemember"))
            <div class="segments" role="radiogroup" aria-label="How long to allow it">
              <label><input type="radio" name="remember" value="once" checked>Once</label>
              <label><input type="radio" name="remember" value="session">Session</label>
              <label><input type="radio" name="remember" value="always">Always</label>
            </div>
            !{boolean runs = !card.facts().texts("commands").isEmpty();}
            <small data-for="session">${runs ? "This command" : "Any call to this tool"}, until the client's session ends.</small>
            <small data-for="always">${runs ? "This command in this directory" : card.takesDirectory() ? "This tool on these paths" : "This tool with these arguments"}, until you revoke it.</small>
            @if(card.takesDirectory())
              <label data-for="session always">Instead, any call under <small>Optional.</small><input name="pathPrefix" placeholder="${card.directory()}" autocomplete="off" autocapitalize="none" spellcheck="false"></label>
            @endif
          @endif
          <button class="primary wide">@if(item.is("secondFactor"))@template.ui.icon(name = "key")@endif Allow</button>
        </form>
      @elseif(card.whole())
        <p class="muted">${item.texts("approvedBy").contains(viewer.name()) ? "You have agreed." : "You cannot allow this."} Who can: ${item.joined("approvers")}.</p>
      @endif
      <form class="refuse" data-deny>
        <input name="reason" placeholder="Reason (optional)" aria-label="Reason for denying, which the agent is told" maxlength="2000" autocomplete="off">
        <button>Deny</button>
      </form>
      <p class="problem" role="alert"></p>
    </div>
    <p class="outcome" role="status"></p>
  </div>
@endif
