package dev.toolgate.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.protocol.Resume;
import dev.toolgate.upstream.Permit;
import dev.toolgate.upstream.Tool;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A request that has passed its stages, with what forwarding it takes.
 *
 * @param params exactly what is sent
 * @param approval to be used up
 * @param continues to be used up
 * @param grounds for the audit record
 * @param binding what a retry with input must share with this request
 * @param shown makes of a result what this client may see
 */
record Passed(
    Attempt attempt,
    ObjectNode params,
    @Nullable Tool tool,
    @Nullable Approval approval,
    Continuations.@Nullable Ticket continues,
    ObjectNode grounds,
    Supplier<String> binding,
    UnaryOperator<ObjectNode> shown)
    implements Permit {

  @Override
  public String server() {
    return attempt.server().name();
  }

  @Override
  public String method() {
    return attempt.request().method();
  }

  @Override
  public @Nullable Resume resume() {
    Resume given = attempt.request().resume();
    return given == null
        ? null
        : new Resume(given.responses(), continues == null ? null : continues.upstreamState());
  }

  @Override
  public String connection() {
    return attempt.connection().name();
  }

  /** A connection's stateless calls count as one client's, and each chat sender's as another's. */
  @Override
  public String session() {
    Request request = attempt.request();
    return Objects.toString(request.session(), "")
        + "\n"
        + Objects.toString(request.chatSender(), "");
  }
}
