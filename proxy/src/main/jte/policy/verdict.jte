@import dev.toolgate.console.view.*
@param dev.toolgate.policy.Decision decision
@param Item facts
<div class="note ${decision.verdict().toString()}">
  <strong>${switch (decision.verdict()) {
    case ALLOW -> "Runs";
    case CONFIRM -> "The agent must confirm";
    case APPROVE -> decision.hard() ? "Asks a person, each time" : "Asks a person";
    case DENY -> "Denied";
  }}</strong> · rule <code>${Text.line(decision.rule())}</code><br>${Text.prose(decision.reason())}
</div>
@template.approval.facts(facts = facts)
