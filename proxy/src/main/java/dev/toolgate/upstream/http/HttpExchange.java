package dev.toolgate.upstream.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One HTTP request in flight. Any thread may hang it up; all else happens on its event loop. */
final class HttpExchange {
  private final EventLoop loop;
  private final ResponseReceiver receiver;
  private final AtomicBoolean ended = new AtomicBoolean();
  private CompletableFuture<Void> taken = completedFuture(null);
  private volatile @Nullable HttpConnection connection;
  private volatile boolean hungUp;

  HttpExchange(EventLoop loop, ResponseReceiver receiver) {
    this.loop = loop;
    this.receiver = receiver;
  }

  boolean ended() {
    return ended.get();
  }

  /** Closes the connection, unless the response has ended and another request may be using it. */
  void hangUp() {
    hungUp = true;
    if (connection != null && !loop.isShuttingDown()) {
      loop.execute(
          () -> {
            HttpConnection open = connection;
            if (open != null) {
              open.close();
            }
          });
    }
  }

  /** Whether the request may be written to this connection now. */
  boolean departing(HttpConnection chosen) {
    connection = chosen;
    return !hungUp && receiver.departing();
  }

  void head(HttpResponse response) {
    receiver.head(response);
  }

  CompletableFuture<Void> data(byte[] bytes) {
    if (bytes.length > 0) {
      taken = receiver.data(bytes);
    }
    return taken;
  }

  /** Whether the receiver has taken all that it has been given. */
  boolean caughtUp() {
    return taken.isDone();
  }

  /**
   * Notes that the whole response has arrived, so hanging up must no longer close the connection.
   */
  void received() {
    connection = null;
  }

  void end(@Nullable String failure) {
    received();
    if (ended.compareAndSet(false, true)) {
      taken.whenComplete((done, error) -> receiver.end(failure));
    }
  }
}
