package dev.toolgate.gate;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One check that a tool call must pass. */
interface Stage {
  CompletableFuture<@Nullable Refusal> PASS = completedFuture(null);

  /**
   * Completes with null to let the call go on, and must not block. A stage can only stop a call or
   * add to what the later ones ask of it; if it fails, the call is not forwarded.
   */
  CompletableFuture<@Nullable Refusal> check(ToolCall call);

  /** As decisions and metrics call it. */
  String name();

  static CompletableFuture<@Nullable Refusal> stop(@Nullable Refusal refusal) {
    return refusal == null ? PASS : completedFuture(refusal);
  }
}
