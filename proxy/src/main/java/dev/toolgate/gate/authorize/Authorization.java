package dev.toolgate.gate.authorize;

import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Refusal;

/** How authorizing a call ends. Only {@link Allowed} leads to a server. */
public sealed interface Authorization {
  /** The call may be forwarded, once. */
  record Allowed(Clearance clearance) implements Authorization {}

  /** The call waits for a person, or for the agent to confirm it. */
  record Held(Refusal refusal) implements Authorization {}

  /** The call is refused, and that is on record. The stage is as metrics name it. */
  record Denied(String stage, GateResult answer) implements Authorization {}
}
