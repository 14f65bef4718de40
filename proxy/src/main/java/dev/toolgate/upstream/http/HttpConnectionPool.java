package dev.toolgate.upstream.http;

import dev.toolgate.concurrent.Threads;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpRequest;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;

/** One event loop's connections to one origin. Only that loop touches it. */
final class HttpConnectionPool {
  /**
   * Node.js and uvicorn close an idle connection after 5 s. A request that crossed that close would
   * have an unknown outcome, so this side closes first.
   */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(4);

  private final EventLoop loop;
  private final Origin origin;
  private final Connector connector;

  /** The most recently used first. */
  private final ArrayDeque<Idle> idle = new ArrayDeque<>();

  private boolean sweeping;

  private record Idle(HttpConnection connection, long until) {}

  HttpConnectionPool(EventLoop loop, Origin origin, Connector connector) {
    this.loop = loop;
    this.origin = origin;
    this.connector = connector;
  }

  void send(FullHttpRequest request, HttpExchange exchange) {
    for (Idle next = idle.pollFirst(); next != null; next = idle.pollFirst()) {
      if (next.connection().open() && next.until() - System.nanoTime() > 0) {
        next.connection().send(request, exchange);
        return;
      }
      next.connection().close();
    }
    var unused =
        connector
            .open(loop, origin, this::release)
            .whenComplete(
                (connection, error) -> {
                  if (error == null) {
                    connection.send(request, exchange);
                  } else {
                    exchange.end(Threads.reason(error));
                  }
                });
  }

  private void release(HttpConnection connection) {
    idle.addFirst(new Idle(connection, System.nanoTime() + IDLE_NANOS));
    if (!sweeping) {
      sweep();
    }
  }

  private void sweep() {
    while (!idle.isEmpty() && idle.getLast().until() - System.nanoTime() <= 0) {
      idle.removeLast().connection().close();
    }
    sweeping = !idle.isEmpty();
    if (sweeping) {
      loop.schedule(this::sweep, 1, TimeUnit.SECONDS);
    }
  }
}
