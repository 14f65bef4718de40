@import dev.toolgate.console.view.*
@param Card card
!{Item item = card.item();}
<section>
  <h3>Why a person is asked</h3>
  <p>${Text.prose(item.text("reason"))}</p>
  <small>Rule <code>${Text.line(item.text("rule"))}</code></small>
</section>
@if(!card.hazards().isEmpty())
  <p class="note bad">This call ${String.join(", and ", card.hazards())}.</p>
@endif
@if(item.has("guardianReason"))
  <section>
    <h3>The guardian's review</h3>
    <p>${Text.line(item.text("guardianReason"))}</p>
  </section>
@endif
@if(!item.text("quorum").equals("1"))
  <section>
    <h3>${item.text("quorum")} people must agree</h3>
    <p>Agreed so far: ${item.joined("approvedBy")}.</p>
  </section>
@endif
