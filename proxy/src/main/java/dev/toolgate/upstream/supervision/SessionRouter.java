package dev.toolgate.upstream.supervision;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.Permit;
import dev.toolgate.upstream.catalog.Mentions;
import dev.toolgate.upstream.link.Ending;
import dev.toolgate.upstream.link.Outgoing;
import dev.toolgate.upstream.oauth.Credentials;
import dev.toolgate.upstream.session.Peer;
import dev.toolgate.upstream.session.ServerSession;
import dev.toolgate.upstream.session.Subscriptions;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.LoggingLevel;
import io.modelcontextprotocol.spec.McpSchema.SetLevelRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Puts permitted requests through to a server's current session. Nothing here blocks. */
final class SessionRouter {
  private static final int REOPENING_SECONDS = 10;

  private final String server;
  private final Inventory inventory;
  private final Subscriptions subscriptions;
  private final Credentials credentials;
  private final Mentions mentions;
  private volatile @Nullable Current current;

  /** A line, and a future that completes when the attempt to replace it is over. */
  private record Current(
      SessionOpener.Line line, CompletableFuture<Void> replaced, AtomicBoolean logging) {}

  SessionRouter(
      String server,
      Inventory inventory,
      Subscriptions subscriptions,
      Credentials credentials,
      Mentions mentions) {
    this.server = server;
    this.inventory = inventory;
    this.subscriptions = subscriptions;
    this.credentials = credentials;
    this.mentions = mentions;
  }

  void connect(SessionOpener.@Nullable Line line) {
    Current previous = current;
    current =
        line == null ? null : new Current(line, new CompletableFuture<>(), new AtomicBoolean());
    if (previous != null) {
      previous.replaced().complete(null);
    }
  }

  boolean ready() {
    Current now = current;
    return now != null && (!now.line().session().ended() || reopens(now.line().session()));
  }

  void rootsChanged(String session) {
    Current now = current;
    if (now != null) {
      now.line().session().rootsChanged(session);
    }
  }

  /** Whether the session has ended in a way that a new one is likely to mend at once. */
  boolean reopens(ServerSession session) {
    Ending ending = session.ending();
    if (ending == null) {
      return false;
    }
    Ending.Kind kind = ending.kind();
    return kind == Ending.Kind.FORGOTTEN
        || (kind == Ending.Kind.UNAUTHORIZED && credentials.accessToken() != null);
  }

  /**
   * A request that the server turned away unread, for its session or token had expired, goes to the
   * next session. That is still its first delivery.
   */
  CompletableFuture<Outcome> forward(Permit permit, Downstream client) {
    Current first = current;
    return send(first, permit, client)
        .toFuture()
        .thenCompose(
            outcome -> {
              if (outcome instanceof Outcome.NotSent
                  && first != null
                  && reopens(first.line().session())) {
                return first
                    .replaced()
                    .copy()
                    .completeOnTimeout(null, REOPENING_SECONDS, TimeUnit.SECONDS)
                    .thenCompose(unused -> send(current, permit, client).toFuture());
              }
              return completedFuture(outcome);
            })
        .thenApply(this::noted);
  }

  private Outcome noted(Outcome outcome) {
    if (outcome instanceof Outcome.Answered answered
        && answered.reply() instanceof Reply.Result result) {
      mentions.note(server, result.result());
    }
    return outcome;
  }

  private Mono<Outcome> send(@Nullable Current to, Permit permit, Downstream client) {
    boolean unsubscribes = permit.method().equals(McpSchema.METHOD_RESOURCES_UNSUBSCRIBE);
    if (to == null || to.line().session().ended()) {
      return unsubscribes
          ? subscriptions.forget(permit)
          : Mono.just(new Outcome.NotSent("the server is not running, or cannot be reached"));
    }
    ServerSession session = to.line().session();
    Peer peer = to.line().peer();
    if (unsubscribes) {
      return subscriptions.unsubscribe(session, peer, permit, client);
    }
    if (permit.method().equals(McpSchema.METHOD_RESOURCES_SUBSCRIBE)) {
      return subscriptions.subscribe(session, peer, permit, client);
    }
    if (permit.tool() != null && !inventory.stillOffers(permit.tool())) {
      return Mono.just(
          new Outcome.NotSent("the tool or its server changed while the call was being checked"));
    }
    // The session is shared, so it is asked for every level, and each client's is applied later.
    if (client.logLevel() != null
        && !session.stateless()
        && peer.has("logging")
        && to.logging().compareAndSet(false, true)) {
      Outgoing levelSet =
          session.request(
              McpSchema.METHOD_LOGGING_SET_LEVEL,
              SdkMessages.tree(new SetLevelRequest(LoggingLevel.DEBUG)),
              Duration.ofSeconds(2));
      return Mono.fromFuture(
          levelSet
              .outcome()
              .toFuture()
              .thenCompose(unused -> session.forward(permit, client).toFuture()));
    }
    return session.forward(permit, client);
  }
}
