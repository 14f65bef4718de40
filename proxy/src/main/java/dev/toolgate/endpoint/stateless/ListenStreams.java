package dev.toolgate.endpoint.stateless;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_SUBSCRIPTIONS_ACKNOWLEDGED;
import static io.modelcontextprotocol.modern.McpSchema.SubscriptionFilter.RESOURCE_SUBSCRIPTIONS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.notice.Interests;
import dev.toolgate.endpoint.notice.NotificationStream;
import dev.toolgate.endpoint.notice.NotificationStreams;
import dev.toolgate.endpoint.notice.ResourceSubscriptions;
import dev.toolgate.endpoint.relay.RequestOrigin;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.protocol.SdkMessages;
import io.modelcontextprotocol.modern.McpSchema.SubscriptionsAcknowledgedParams;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import reactor.core.publisher.Mono;

/** {@code subscriptions/listen}. A resource that the gate refuses is left out of what is agreed. */
@Singleton
final class ListenStreams {

  private final NotificationStreams notificationStreams;
  private final ResourceSubscriptions resourceSubscriptions;

  ListenStreams(
      NotificationStreams notificationStreams, ResourceSubscriptions resourceSubscriptions) {
    this.notificationStreams = notificationStreams;
    this.resourceSubscriptions = resourceSubscriptions;
  }

  void listen(McpExchange exchange, ClientMessage.Call call) {
    if (!exchange.acceptsStream()) {
      throw new Rejection(
          406, INVALID_REQUEST, "subscriptions/listen needs Accept: text/event-stream");
    }
    ObjectNode filter = ClientMessage.objectOrAbsent(call.params(), "notifications");
    if (filter == null) {
      throw Rejection.invalidParams("notifications is missing: say in it what to listen for");
    }
    Set<String> uris = uris(filter.path(RESOURCE_SUBSCRIPTIONS));
    RequestOrigin origin = RequestOrigin.of(exchange, null, call);
    exchange.after(
        call.id(),
        Mono.whenDelayError(
            uris.stream().map(uri -> resourceSubscriptions.hold(exchange, origin, uri)).toList()),
        held -> {
          uris.removeIf(uri -> !resourceSubscriptions.holds(exchange, uri));
          open(exchange, call.id(), filter, uris);
        });
  }

  private void open(McpExchange exchange, JsonNode id, ObjectNode filter, Set<String> uris) {
    exchange.whenOver(() -> resourceSubscriptions.keepOnly(exchange, Set.of()));
    List<ListKind> lists =
        ListKind.ALL.stream().filter(list -> filter.path(list.filterKey()).booleanValue()).toList();
    ObjectNode params =
        SdkMessages.tree(new SubscriptionsAcknowledgedParams(ListKind.filter(lists, uris), null));
    NotificationStream listener =
        new NotificationStream(exchange, new Interests(lists, uris, null), id);
    notificationStreams.admit(
        listener, () -> listener.tell(METHOD_NOTIFICATION_SUBSCRIPTIONS_ACKNOWLEDGED, params));
  }

  private static Set<String> uris(JsonNode asked) {
    boolean valid =
        asked.isMissingNode()
            || (asked.isArray()
                && asked.size() <= Interests.MOST_URIS
                && asked.valueStream().allMatch(JsonNode::isTextual));
    if (!valid) {
      throw Rejection.invalidParams(
          RESOURCE_SUBSCRIPTIONS + " must be an array of at most " + Interests.MOST_URIS + " URIs");
    }
    Set<String> uris = new LinkedHashSet<>();
    asked.forEach(uri -> uris.add(uri.asText()));
    return uris;
  }
}
