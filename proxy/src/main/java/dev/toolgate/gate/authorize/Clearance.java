package dev.toolgate.gate.authorize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.gate.call.Call;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.protocol.Resume;
import org.jspecify.annotations.Nullable;

/** Proof that a call is allowed. Only this package can make one, and forwarding takes one. */
public final class Clearance {
  private final Call call;
  private final Evaluation evaluation;
  private final Basis basis;

  /** Why the call is allowed. */
  sealed interface Basis {}

  /** The policy asks nobody. */
  record Unasked() implements Basis {}

  /** The named allowance or hook lifted a soft ask. */
  record Lifted(String by) implements Basis {}

  /** People approved this very call. */
  record Approved(Approval approval) implements Basis {}

  /** It continues a call that was allowed, with the input that its server asked for. */
  record Continued(Continuations.Ticket ticket) implements Basis {}

  Clearance(Call call, Evaluation evaluation, Basis basis) {
    this.call = call;
    this.evaluation = evaluation;
    this.basis = basis;
  }

  public Call call() {
    return call;
  }

  public Evaluation evaluation() {
    return evaluation;
  }

  /** Whether people agreed to this call, or to the one that it continues if they had to. */
  public boolean approved() {
    return basis instanceof Approved || basis instanceof Continued;
  }

  /** A copy of the parameters to send. */
  public ObjectNode params() {
    ObjectNode params = Json.shallowCopy(call.params());
    // A `confirm` that Toolgate had no use for may be meant for the tool, so it goes along.
    boolean untouched =
        basis instanceof Unasked
            && !evaluation.kind().runsCommands()
            && evaluation.confirmation().isEmpty();
    JsonNode given = call.request().params().path("arguments");
    return call.callsTool() && untouched && given.isObject()
        ? params.set("arguments", given)
        : params;
  }

  /** The input that the client has brought, with the server's own state. */
  public @Nullable Resume resume() {
    Resume given = call.request().resume();
    return given == null
        ? null
        : new Resume(
            given.responses(),
            basis instanceof Continued continued ? continued.ticket().upstreamState() : null);
  }

  Basis basis() {
    return basis;
  }
}
