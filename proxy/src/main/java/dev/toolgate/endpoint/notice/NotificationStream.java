package dev.toolgate.endpoint.notice;

import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_MESSAGE;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_RESOURCES_UPDATED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.gate.screen.Screen;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.upstream.Notice;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.McpSchema.SubscriptionsListenResult;
import org.jspecify.annotations.Nullable;

/** A stream that is open for notifications: a session's GET, or a {@code subscriptions/listen}. */
public final class NotificationStream {
  private final McpExchange exchange;
  private final @Nullable JsonNode subscription;
  private Connection connection;
  private Interests interests;

  /**
   * The subscription is the id of a stateless client's listen request, which tags every
   * notification. It is null for a session.
   */
  public NotificationStream(
      McpExchange exchange, Interests interests, @Nullable JsonNode subscription) {
    this.exchange = exchange;
    this.interests = interests;
    this.subscription = subscription;
    connection = exchange.connection();
  }

  public McpExchange exchange() {
    return exchange;
  }

  public synchronized Connection connection() {
    return connection;
  }

  public synchronized void wants(Interests now) {
    interests = now;
  }

  public void tell(String method, @Nullable ObjectNode params) {
    exchange.send(notification(method, params));
  }

  /** Ends the stream, in the way that tells a stateless client that nothing went wrong. */
  public void end() {
    exchange.finish(
        200,
        subscription == null
            ? null
            : Rpc.response(
                subscription,
                new Reply.Result(
                    SdkMessages.tree(SubscriptionsListenResult.forSubscription(subscription)))));
  }

  synchronized void hear(Notice notice, Screen screen) {
    if (notice instanceof Notice.ListChanged change) {
      if (mayHear(change.server()) && interests.lists().contains(change.list())) {
        listChanged(change.list());
      }
    } else if (notice instanceof Notice.ResourceUpdated update) {
      if (mayHear(update.server()) && interests.uris().contains(update.listedUri())) {
        String method = METHOD_NOTIFICATION_RESOURCES_UPDATED;
        screen
            .message(connection, update.server(), method, update.params())
            .ifPresent(shown -> tell(method, shown));
      }
    } else if (notice instanceof Notice.Log log) {
      String level = interests.logLevel();
      if (level != null && mayHear(log.server()) && Protocol.reaches(log.params(), level)) {
        String method = METHOD_NOTIFICATION_MESSAGE;
        screen
            .message(connection, log.server(), method, log.params())
            .ifPresent(shown -> exchange.offer(notification(method, shown)));
      }
    }
  }

  /**
   * Takes up a changed connection. Its lists depend on its rights, so they are announced as
   * changed.
   */
  synchronized void become(Connection now) {
    boolean changed = !now.digest().equals(connection.digest());
    connection = now;
    if (changed) {
      interests.lists().forEach(this::listChanged);
    }
  }

  private boolean mayHear(String server) {
    return connection.suspended() == null && connection.reaches(server);
  }

  private void listChanged(ListKind list) {
    tell(list.notification(), null);
  }

  private ObjectNode notification(String method, @Nullable ObjectNode params) {
    if (subscription == null) {
      return Rpc.notification(method, params);
    }
    ObjectNode untagged = params == null ? Json.object() : params;
    return Rpc.notification(method, Rpc.withMeta(untagged, MetaKeys.SUBSCRIPTION_ID, subscription));
  }
}
