package dev.toolgate.gate;

import static java.util.Objects.requireNonNull;

import dev.toolgate.actor.Actor;
import dev.toolgate.policy.model.ToolKind;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Whether the connection may use the tool at all, and just now. */
@Singleton
final class AccessStage implements Stage {
  private final Reach reach;
  private final RateLimits rateLimits;

  AccessStage(Reach reach, RateLimits rateLimits) {
    this.reach = reach;
    this.rateLimits = rateLimits;
  }

  @Override
  public String name() {
    return "access";
  }

  @Override
  public CompletableFuture<@Nullable Refusal> check(ToolCall call) {
    Reach.Bar bar = reach.bar(call.request, call.tool);
    // A tool that only looks is an edit when it is given a file to write.
    if (bar == null && !call.request.connection().mayUse(ToolKind.EDIT)) {
      bar = reach.bar(call.request, call.inspection().kind());
    }
    if (bar != null) {
      return Stage.stop(reach.refuse(call.attempt, bar));
    }
    if (call.request.connection().channel() != null) {
      Actor sender = requireNonNull(reach.sender(call.request));
      call.requester = sender.name();
      call.alwaysAsk = !sender.isAdmin();
    }
    Refusal limited = rateLimits.take(call.attempt);
    call.counted = limited == null;
    return Stage.stop(limited);
  }
}
