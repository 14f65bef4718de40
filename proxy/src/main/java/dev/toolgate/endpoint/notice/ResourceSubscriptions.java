package dev.toolgate.endpoint.notice;

import static io.modelcontextprotocol.spec.McpSchema.METHOD_RESOURCES_SUBSCRIBE;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_RESOURCES_UNSUBSCRIBE;

import dev.toolgate.endpoint.relay.BaseDownstream;
import dev.toolgate.endpoint.relay.RequestOrigin;
import dev.toolgate.gate.Gate;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.SdkMessages;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.SubscribeRequest;
import io.modelcontextprotocol.spec.McpSchema.UnsubscribeRequest;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import reactor.core.publisher.Mono;

/**
 * This process's subscriptions to resources, by the session or stream that holds them. Upstream
 * counts subscribers, so each hold is one subscribe and, if that succeeded, one unsubscribe.
 */
@Singleton
public final class ResourceSubscriptions {
  private record Hold(RequestOrigin origin, CompletableFuture<Reply> reply) {}

  private final Gate gate;
  private final Map<Object, Map<String, Hold>> byHolder = new HashMap<>();

  ResourceSubscriptions(Gate gate) {
    this.gate = gate;
  }

  /**
   * Subscribes the holder to a resource, unless it is subscribed already. A refused subscription is
   * not kept.
   */
  public Mono<Reply> hold(Object holder, RequestOrigin origin, String uri) {
    return Mono.fromFuture(() -> acquire(holder, origin, uri), true);
  }

  private synchronized CompletableFuture<Reply> acquire(
      Object holder, RequestOrigin origin, String uri) {
    Map<String, Hold> held = byHolder.computeIfAbsent(holder, unused -> new HashMap<>());
    Hold known = held.get(uri);
    if (known != null) {
      return known.reply();
    }
    Hold hold =
        new Hold(
            origin,
            send(METHOD_RESOURCES_SUBSCRIBE, SubscribeRequest.builder(uri).build(), origin));
    held.put(uri, hold);
    return hold.reply()
        .thenApply(
            reply -> {
              if (!(reply instanceof Reply.Result)) {
                forget(holder, uri, hold);
              }
              return reply;
            });
  }

  public synchronized boolean holds(Object holder, String uri) {
    return byHolder.getOrDefault(holder, Map.of()).containsKey(uri);
  }

  public synchronized void release(Object holder, String uri) {
    Hold hold = byHolder.getOrDefault(holder, Map.of()).get(uri);
    if (hold != null) {
      forget(holder, uri, hold);
      var unused =
          hold.reply()
              .thenAccept(
                  reply -> {
                    if (reply instanceof Reply.Result) {
                      var ignored =
                          send(
                              METHOD_RESOURCES_UNSUBSCRIBE,
                              UnsubscribeRequest.builder(uri).build(),
                              hold.origin());
                    }
                  });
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

  private synchronized void forget(Object holder, String uri, Hold hold) {
    Map<String, Hold> held = byHolder.get(holder);
    if (held != null && held.remove(uri, hold) && held.isEmpty()) {
      byHolder.remove(holder);
    }
  }

  private CompletableFuture<Reply> send(
      String method, McpSchema.Request params, RequestOrigin origin) {
    return gate.handle(
            origin.request(method, SdkMessages.tree(params), null, BaseDownstream.absent()))
        .toFuture();
  }
}
