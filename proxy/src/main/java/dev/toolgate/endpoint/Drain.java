package dev.toolgate.endpoint;

import dev.toolgate.endpoint.http.McpSockets;
import dev.toolgate.endpoint.notice.NotificationStreams;
import dev.toolgate.endpoint.session.SessionEndpoint;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Winds {@code /mcp} down before the server stops. */
@Singleton
public final class Drain {
  private final RevisionRouter router;
  private final NotificationStreams notificationStreams;
  private final McpSockets sockets;
  private final SessionEndpoint sessions;

  Drain(
      RevisionRouter router,
      NotificationStreams notificationStreams,
      McpSockets sockets,
      SessionEndpoint sessions) {
    this.router = router;
    this.notificationStreams = notificationStreams;
    this.sockets = sockets;
    this.sessions = sessions;
  }

  /**
   * Refuses new requests, ends the streams that only listen, and blocks until the calls in flight
   * have been answered. Returns false if the time ran out first.
   */
  public boolean drain(Duration patience) {
    router.close();
    long deadline = System.nanoTime() + patience.toNanos();
    while (sockets.busy() || sessions.busy()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      notificationStreams.dismiss();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
    return true;
  }
}
