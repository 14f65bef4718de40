package dev.toolgate.upstream.link;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes of all large messages that are being received at once. When the pool is used up,
 * one message at a time may overdraw it, so that half-received ones cannot wait on each other for
 * ever.
 */
public final class ByteBudget {
  private final Map<Share, CompletableFuture<Boolean>> waiting = new LinkedHashMap<>();
  private final Duration patience;
  private long free;
  private @Nullable Share overdrawn;

  public ByteBudget(long pool, Duration patience) {
    this.free = pool;
    this.patience = patience;
  }

  Share share() {
    return new Share();
  }

  /** One message's part of the budget. */
  final class Share {
    private long held;
    private long wanted;

    /**
     * Completes with true when the message may be this big, or with false if that took too long.
     */
    CompletableFuture<Boolean> grow(long total) {
      synchronized (ByteBudget.this) {
        wanted = total;
        if (take()) {
          return completedFuture(true);
        }
        CompletableFuture<Boolean> granted = new CompletableFuture<>();
        waiting.put(this, granted);
        return granted.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS);
      }
    }

    void release() {
      List<CompletableFuture<Boolean>> granted = new ArrayList<>();
      synchronized (ByteBudget.this) {
        waiting.remove(this);
        free += held;
        held = 0;
        if (overdrawn == this) {
          overdrawn = null;
        }
        waiting.entrySet().removeIf(next -> next.getKey().take() && granted.add(next.getValue()));
      }
      granted.forEach(next -> next.complete(true));
    }

    private boolean take() {
      if (overdrawn == this) {
        return true;
      }
      if (wanted - held <= free) {
        free -= wanted - held;
        held = wanted;
        return true;
      }
      if (overdrawn != null) {
        return false;
      }
      overdrawn = this;
      free += held;
      held = 0;
      return true;
    }
  }
}
