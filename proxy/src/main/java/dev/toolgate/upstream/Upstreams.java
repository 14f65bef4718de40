package dev.toolgate.upstream;

import dev.toolgate.protocol.Downstream;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/** The servers behind the gateway. No method blocks. */
public interface Upstreams {
  Catalog catalog();

  boolean ready(String server);

  /**
   * Sends the request, at most once however often the Mono is subscribed to. It always gives an
   * outcome, and never an error. Cancelling a subscription does not cancel the request: only the
   * client does. Subscriptions to a resource are counted by connection, so each {@code
   * resources/subscribe} needs its own {@code resources/unsubscribe}.
   */
  Mono<Outcome> forward(Permit permit, Downstream client);

  /** A client's session has said that its roots have changed. */
  void rootsChanged(String session);

  /** The listener may run on an event loop. */
  void listen(Consumer<Notice> listener);

  /**
   * Completes when every server's first attempt is over, or some seconds have passed. From then on
   * it completes at once, on the subscribing thread.
   */
  Mono<Void> started();
}
