package dev.toolgate.upstream.session;

import static io.modelcontextprotocol.spec.McpSchema.METHOD_NOTIFICATION_ROOTS_LIST_CHANGED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.toolgate.upstream.link.OutgoingMessage;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a server with a session has the roots of the client that is calling it. Such a
 * server asks once and remembers, so it is told of a change whenever the caller is another, or has
 * other roots.
 */
final class RootsHandover {

  private static final String NONE = "";
  private static final int ASKS_WITHIN_MILLIS = 1000;
  private static final int ANSWERED_WITHIN_MILLIS = 10_000;

  /**
   * How long to wait after answering, since the protocol does not say when a server has applied the
   * roots.
   */
  private static final int TAKES_EFFECT_MILLIS = 100;

  private final PendingRequests calls;
  private final LongSupplier ids;
  private final Supplier<CompletableFuture<?>> announce;
  private volatile boolean wanted;
  private boolean asksUnprompted;

  /** Whose roots the server has, or null if that is not known. */
  private @Nullable String holder = NONE;

  private CompletableFuture<?> handover = completedFuture(true);
  private CompletableFuture<CompletableFuture<?>> nextQuestion = new CompletableFuture<>();

  RootsHandover(PendingRequests calls, LongSupplier ids, Supplier<CompletableFuture<?>> announce) {
    this.calls = calls;
    this.ids = ids;
    this.announce = announce;
  }

  /** Whether the server has ever asked for roots. */
  boolean wanted() {
    return wanted;
  }

  /**
   * Notes that the server has asked for roots. The caller is null if it is not certain whose call
   * caused that.
   */
  void asked(PendingRequest.@Nullable Caller caller, CompletableFuture<?> replied) {
    CompletableFuture<CompletableFuture<?>> awaited;
    synchronized (this) {
      wanted = true;
      asksUnprompted |= caller == null;
      holder = caller != null ? key(caller) : NONE.equals(holder) ? NONE : null;
      awaited = nextQuestion;
    }
    awaited.complete(replied);
  }

  synchronized void changed(String session) {
    if (holder != null && holder.startsWith(session)) {
      holder = null;
    }
  }

  /** Completes, and never fails, when the caller's request may be sent. */
  synchronized CompletableFuture<?> handTo(PendingRequest.Caller caller) {
    if (!key(caller).equals(holder)) {
      holder = key(caller);
      handover = handover.thenCompose(earlier -> handOver(caller));
    }
    return handover;
  }

  private synchronized CompletableFuture<?> handOver(PendingRequest.Caller caller) {
    if (!asksUnprompted) {
      return announce.get(); // It will ask during the call, if it needs to.
    }
    // This placeholder lets the server's question be attributed to the call that is about to be
    // sent.
    PendingRequest standIn =
        new PendingRequest(
            new OutgoingMessage(ids.getAsLong(), new byte[0], Map.of()),
            METHOD_NOTIFICATION_ROOTS_LIST_CHANGED,
            caller);
    standIn.message().depart();
    calls.add(standIn);
    nextQuestion = new CompletableFuture<>();
    var unused = announce.get();
    return nextQuestion
        .orTimeout(ASKS_WITHIN_MILLIS, MILLISECONDS)
        .thenCompose(replied -> replied.copy().orTimeout(ANSWERED_WITHIN_MILLIS, MILLISECONDS))
        .handleAsync(
            (outcome, late) -> {
              calls.remove(standIn, false);
              standIn.message().fail("the roots have been handed over");
              return true;
            },
            CompletableFuture.delayedExecutor(TAKES_EFFECT_MILLIS, MILLISECONDS));
  }

  static boolean offeredBy(PendingRequest.Caller caller) {
    return caller.client().capabilities().has("roots");
  }

  private static String key(PendingRequest.Caller caller) {
    return offeredBy(caller) ? caller.session() + "\n" + caller.connection() : NONE;
  }
}
