package dev.toolgate.endpoint.notice;

import dev.toolgate.endpoint.relay.Caller;
import dev.toolgate.endpoint.relay.Client;
import dev.toolgate.gate.Gate;
import dev.toolgate.wire.Json;
import dev.toolgate.wire.Reply;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This process's subscriptions to resources. A server is subscribed once for a connection, which
 * may have many sessions and streams, so it is unsubscribed only when the last of them lets go.
 */
@Singleton
public final class Watches {
  private record Watch(String connection, String uri) {}

  private final Gate gate;
  private final Map<Object, Map<String, Caller>> byHolder = new HashMap<>();
  private final Map<Watch, Integer> holders = new HashMap<>();

  Watches(Gate gate) {
    this.gate = gate;
  }

  /** Every holder passes the gate for itself. */
  public synchronized CompletableFuture<Reply> hold(Object holder, Caller caller, String uri) {
    boolean fresh =
        byHolder.computeIfAbsent(holder, unused -> new HashMap<>()).put(uri, caller) == null;
    if (fresh) {
      holders.merge(new Watch(caller.connection().name(), uri), 1, Integer::sum);
    }
    return send("resources/subscribe", caller, uri)
        .thenApply(
            reply -> {
              if (fresh && !(reply instanceof Reply.Result)) {
                forget(holder, uri);
              }
              return reply;
            });
  }

  public synchronized boolean holds(Object holder, String uri) {
    return byHolder.getOrDefault(holder, Map.of()).containsKey(uri);
  }

  public synchronized void release(Object holder, String uri) {
    Caller last = forget(holder, uri);
    if (last != null) {
      var unused = send("resources/unsubscribe", last, uri);
    }
  }

  /** Lets go of all the holder's resources but these. */
  public synchronized void keepOnly(Object holder, Set<String> kept) {
    for (String uri : List.copyOf(byHolder.getOrDefault(holder, Map.of()).keySet())) {
      if (!kept.contains(uri)) {
        release(holder, uri);
      }
    }
  }

  public synchronized void releaseIf(Predicate<Object> gone) {
    for (Object holder : List.copyOf(byHolder.keySet())) {
      if (gone.test(holder)) {
        keepOnly(holder, Set.of());
      }
    }
  }

  /** Returns who made the hold if it was the connection's last on the resource. */
  private synchronized @Nullable Caller forget(Object holder, String uri) {
    Map<String, Caller> held = byHolder.get(holder);
    Caller caller = held == null ? null : held.remove(uri);
    if (held == null || caller == null) {
      return null;
    }
    if (held.isEmpty()) {
      byHolder.remove(holder);
    }
    Watch watch = new Watch(caller.connection().name(), uri);
    holders.computeIfPresent(watch, (unused, count) -> count > 1 ? count - 1 : null);
    return holders.containsKey(watch) ? null : caller;
  }

  private CompletableFuture<Reply> send(String method, Caller caller, String uri) {
    return gate.handle(
        caller.request(method, Json.object().put("uri", uri), null, Client.absent()));
  }
}
