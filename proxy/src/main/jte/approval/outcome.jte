@import dev.toolgate.approval.Approval.Status
@import dev.toolgate.approval.Remember
@import dev.toolgate.console.view.*
@param Card card
!{Status status = card.head().status(); var answer = card.head().answer();}
<div class="note ${card.status()}">
  @if(status == Status.EXPIRED)
    <strong>Expired</strong>
    @if(card.head().note() == null)<small>@template.ui.time(at = card.head().expiresAt())</small>@endif
    <p>${card.view().note()}</p>
  @endif
  @if(!card.decision().isEmpty())
    @if(status == Status.EXPIRED)${card.decision()}@else<strong>${card.decision()}</strong>@endif
    @if(answer != null)<small>@template.ui.time(at = answer.at())</small>@endif
  @endif
  @if(status == Status.DENIED)
    @if(card.view().note() != null)<p>${Text.line(card.view().note())}</p>@endif
  @elseif(answer != null && answer.covers() != null)
    <p>Remembered ${answer.remember() == Remember.SESSION ? "for the session" : "always"}: <code>${answer.covers()}</code></p>
  @elseif(answer != null)
    <p>For this call only.</p>
  @endif
  @if(status == Status.APPROVED)<p>It has not been sent yet.</p>@elseif(status == Status.USED)<p>The call has been sent.</p>@endif
</div>
