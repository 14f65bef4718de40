@import dev.toolgate.console.view.*
@param Card card
!{var view = card.view();}
<section>
  <h3>Why a person is asked</h3>
  <p>${Text.prose(view.reason())}</p>
  <small>Rule <code>${Text.line(card.head().rule())}</code></small>
</section>
@if(!card.hazards().isEmpty())
  <p class="note bad">This call ${String.join(", and ", card.hazards())}.</p>
@endif
@if(view.guardianReason() != null)
  <section>
    <h3>The guardian's review</h3>
    <p>${Text.line(view.guardianReason())}</p>
  </section>
@endif
