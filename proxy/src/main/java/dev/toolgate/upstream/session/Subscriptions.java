package dev.toolgate.upstream.session;

import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_SUBSCRIPTIONS_ACKNOWLEDGED;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_SUBSCRIPTIONS_LISTEN;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_RESOURCES_SUBSCRIBE;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.Permit;
import dev.toolgate.upstream.link.Deadlines;
import dev.toolgate.upstream.link.Outgoing;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Who has subscribed to which of a server's resources. It outlives the server's sessions, and tells
 * each new one: by {@code resources/subscribe}, or by one {@code subscriptions/listen} for
 * everything.
 */
public final class Subscriptions {
  private static final int MOST_PER_CONNECTION = 1000;
  private static final Duration FOR_EVER = Duration.ofDays(365);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Map<String, Map<String, Integer>> byConnection = new HashMap<>();
  private final Map<String, Integer> holdsByUri = new TreeMap<>();
  private Runnable missedNews = () -> {};
  private @Nullable Listen current;
  private @Nullable Listen acknowledged;
  private CompletableFuture<Void> nextAcknowledgement = new CompletableFuture<>();
  private int interruptions;

  private record Listen(ServerSession session, Peer peer, Outgoing request) {}

  /** Tells a new session. The action runs when notifications may have been lost. */
  public synchronized void renew(ServerSession session, Peer peer, Runnable afterGap) {
    missedNews = afterGap;
    if (session.stateless()) {
      listen(session, peer);
    } else {
      session.transport().listen();
      uris()
          .forEach(
              uri ->
                  session.request(
                      METHOD_RESOURCES_SUBSCRIBE, Json.object().put("uri", uri), PATIENCE));
    }
  }

  public CompletableFuture<Outcome> subscribe(
      ServerSession session, Peer peer, Permit permit, Downstream client) {
    if (session.stateless()
        && !peer.capabilities().path("resources").path("subscribe").asBoolean()) {
      return answer(
          Reply.failure(
              Protocol.METHOD_NOT_FOUND, "The server does not offer subscriptions to resources"));
    }
    synchronized (this) {
      boolean known = wanted(uri(permit));
      Map<String, Integer> held =
          byConnection.computeIfAbsent(permit.connection(), name -> new HashMap<>());
      if (held.size() >= MOST_PER_CONNECTION && !held.containsKey(uri(permit))) {
        return answer(
            Reply.failure(
                Protocol.INVALID_PARAMS,
                "A connection may subscribe to at most "
                    + MOST_PER_CONNECTION
                    + " resources of a server"));
      }
      held.merge(uri(permit), 1, Integer::sum);
      holdsByUri.merge(uri(permit), 1, Integer::sum);
      if (session.stateless()) {
        CompletableFuture<Void> confirmed =
            known ? completedFuture(null) : nextAcknowledgement.copy();
        if (!known) {
          listen(session, peer);
        }
        return confirmed.completeOnTimeout(null, 2, TimeUnit.SECONDS).thenCompose(unused -> done());
      }
    }
    return session
        .forward(permit, client)
        .whenComplete(
            (outcome, error) -> {
              if (!(outcome instanceof Outcome.Answered answered
                  && answered.reply() instanceof Reply.Result)) {
                release(permit);
              }
            });
  }

  /** The server hears of it only when the last subscriber has gone. */
  public synchronized CompletableFuture<Outcome> unsubscribe(
      ServerSession session, Peer peer, Permit permit, Downstream client) {
    boolean known = wanted(uri(permit));
    release(permit);
    if (wanted(uri(permit))) {
      return done();
    }
    if (!session.stateless()) {
      return session.forward(permit, client);
    }
    if (known) {
      listen(session, peer);
    }
    return done();
  }

  /** Unsubscribes from a server that is down. */
  public CompletableFuture<Outcome> forget(Permit permit) {
    release(permit);
    return done();
  }

  private synchronized void release(Permit permit) {
    byConnection.computeIfPresent(
        permit.connection(),
        (name, held) -> {
          if (held.containsKey(uri(permit))) {
            countDown(held, uri(permit));
            countDown(holdsByUri, uri(permit));
          }
          return held.isEmpty() ? null : held;
        });
  }

  private static void countDown(Map<String, Integer> counts, String uri) {
    counts.computeIfPresent(uri, (key, count) -> count > 1 ? count - 1 : null);
  }

  /** Takes the subscription's mark off a notification, and notes an acknowledgement. */
  public void heard(String method, ObjectNode params) {
    long id = params.path("_meta").path(Protocol.META_SUBSCRIPTION).asLong();
    Stateless.dropMeta(params, Protocol.META_SUBSCRIPTION);
    if (!method.equals(METHOD_NOTIFICATION_SUBSCRIPTIONS_ACKNOWLEDGED)) {
      return;
    }
    CompletableFuture<Void> waiting;
    synchronized (this) {
      if (current == null || current.request().id() != id) {
        return;
      }
      // The earlier stream ends only now, so that no update falls between the two.
      if (acknowledged != null && !acknowledged.equals(current)) {
        acknowledged.request().fail("replaced");
      }
      acknowledged = current;
      waiting = nextAcknowledgement;
      nextAcknowledgement = new CompletableFuture<>();
    }
    waiting.complete(null);
  }

  private void listen(ServerSession session, Peer peer) {
    ObjectNode filter = Json.object();
    for (String list : Protocol.LISTS) {
      if (peer.capabilities().path(list).path("listChanged").asBoolean()) {
        filter.put(list + "ListChanged", true);
      }
    }
    Set<String> uris = uris();
    if (!uris.isEmpty()) {
      filter.set("resourceSubscriptions", Json.array(uris));
    }
    Listen previous = current;
    current = null;
    if (previous != null && (filter.isEmpty() || !previous.equals(acknowledged))) {
      previous.request().fail("replaced");
    }
    if (!filter.isEmpty()) {
      Listen next =
          new Listen(
              session,
              peer,
              session.request(
                  METHOD_SUBSCRIPTIONS_LISTEN,
                  Json.object().set("notifications", filter),
                  FOR_EVER));
      current = next;
      var unused = next.request().outcome().thenAccept(outcome -> interrupted(next, outcome));
    }
  }

  private synchronized void interrupted(Listen ended, Outcome outcome) {
    if (ended.equals(current)
        && !(outcome instanceof Outcome.Answered answered
            && answered.reply() instanceof Reply.Failure)) {
      interruptions = ended.equals(acknowledged) ? 0 : Math.min(interruptions + 1, 5);
      Deadlines.after(Duration.ofSeconds(1L << interruptions), () -> resume(ended));
    }
  }

  private synchronized void resume(Listen ended) {
    if (ended.equals(current) && !ended.session().ending().isDone()) {
      listen(ended.session(), ended.peer());
      missedNews.run();
    }
  }

  private boolean wanted(String uri) {
    return holdsByUri.containsKey(uri);
  }

  private Set<String> uris() {
    return new TreeSet<>(holdsByUri.keySet());
  }

  private static String uri(Permit permit) {
    return permit.params().path("uri").asText();
  }

  private static CompletableFuture<Outcome> done() {
    return answer(Rpc.emptyResult());
  }

  private static CompletableFuture<Outcome> answer(Reply reply) {
    return completedFuture(new Outcome.Answered(reply));
  }
}
