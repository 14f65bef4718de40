package dev.toolgate.hooks.delivery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way to reach an approver. A channel only words and sends: storing, ordering, pacing, retrying
 * and reporting failures are done for it.
 */
public interface Channel {
  /** The recipient of a channel that has one address for everyone. */
  String EVERYONE = "";

  /**
   * Who is told of the event; each is delivered to, and retried, separately. It runs inside the
   * request's transaction, so it must not use the network.
   */
  List<String> recipients(DeliveryCause event, List<String> approvers);

  /**
   * Makes one attempt, and may block.
   *
   * @return what later notices of the request get as {@link Notification#receipt}
   */
  @Nullable String send(Notification notification) throws Undelivered;

  /** Sends a test message: to this user, if the channel addresses people one by one. */
  void test(String user) throws Undelivered;

  default Pace pace() {
    return Pace.FREE;
  }

  /** Whether a request is still announced once it is settled. A person would not want that. */
  default boolean announcesSettledRequests() {
    return false;
  }
}
