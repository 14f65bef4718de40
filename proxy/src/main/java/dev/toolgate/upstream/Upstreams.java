package dev.toolgate.upstream;

import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.sandbox.Confinement;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The servers behind the gateway. No method blocks. */
public interface Upstreams {
  Catalog catalog();

  /**
   * The prompts, resources and instructions of the ordinary instances and of these, without tools.
   */
  Catalog catalog(List<Instance> own);

  /** Why the instance would not take a request now, for this tool if one is given. */
  @Nullable Unready unready(Instance instance, @Nullable Tool tool);

  /**
   * Starts an instance on demand unless it runs, and keeps it from going idle. One whose sandbox
   * has become outdated is replaced. The Mono completes when it is ready, has failed or is taking
   * too long, and never with an error.
   */
  Mono<Void> start(Instance instance);

  /** The sandbox in which the instance runs on this machine, if it does. */
  @Nullable Confinement confinement(Instance instance);

  /** Whether a list may lack something until the instance, which does not run, has been started. */
  boolean unlisted(Instance instance, ListKind list);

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
