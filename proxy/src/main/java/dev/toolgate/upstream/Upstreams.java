package dev.toolgate.upstream;

import dev.toolgate.protocol.Downstream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The servers behind the gateway. No method blocks. */
public interface Upstreams {
  Catalog catalog();

  boolean ready(String server);

  /**
   * Sends the request, at most once. The future never fails. Subscriptions to a resource are
   * counted by connection, so each {@code resources/subscribe} needs its own {@code
   * resources/unsubscribe}.
   */
  CompletableFuture<Outcome> forward(Permit permit, Downstream client);

  /** A client's session has said that its roots have changed. */
  void rootsChanged(String session);

  /** The listener may run on an event loop. */
  void listen(Consumer<Notice> listener);

  /** Completes when every server's first attempt is over, or some seconds have passed. */
  CompletableFuture<Void> started();
}
