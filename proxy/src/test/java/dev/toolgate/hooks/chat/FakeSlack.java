package dev.toolgate.hooks.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Slack's Web API and Socket Mode for one channel, as its documentation describes them. */
final class FakeSlack extends FakeChat {
  private static final String CHANNEL = "C0123ABCD";
  private static final String APP_TOKEN = "xapp-1-secret";

  final Set<String> unacknowledged = ConcurrentHashMap.newKeySet();
  private final Set<String> tickets = ConcurrentHashMap.newKeySet();
  private final AtomicInteger serial = new AtomicInteger();
  private long lastMicros;
  private volatile Peer peer;

  @Override
  String entry() {
    return "{type: slack, baseUrl: '%s', token: %s, appToken: %s, chat: %s, %s}"
        .formatted(url(), token(), APP_TOKEN, CHANNEL, people("U"));
  }

  @Override
  String token() {
    return "xoxb-slack-secret";
  }

  @Override
  boolean listening() {
    return peer != null && peer.channel().isActive();
  }

  @Override
  Runnable write(int person, String text, Shown replyTo, boolean elsewhere) {
    ObjectNode event = message(person, text, replyTo).put("channel", elsewhere ? "C5" : CHANNEL);
    return () -> event(event);
  }

  ObjectNode message(int person, String text, Shown replyTo) {
    ObjectNode event = Json.object().put("type", "message").put("ts", timestamp());
    event.put("channel", CHANNEL).put("user", "U" + person).put("text", text.replace("&", "&amp;"));
    return replyTo == null ? event : event.put("thread_ts", replyTo.id());
  }

  void event(ObjectNode event) {
    envelope("events_api", Json.object().put("type", "event_callback").set("event", event));
  }

  @Override
  void press(int person, Shown message, String button) {
    ObjectNode press = Json.object().put("type", "block_actions");
    press.putObject("user").put("id", "U" + person);
    press.putObject("container").put("channel_id", CHANNEL).put("message_ts", message.id());
    press.putArray("actions").addObject().put("action_id", button).put("action_ts", timestamp());
    envelope("interactive", press);
  }

  void refresh() {
    peer.send("{\"type\":\"disconnect\",\"reason\":\"refresh_requested\"}");
    peer = null;
  }

  @Override
  protected Reply answer(Request request) {
    String token = request.headers.get("Authorization").replace("Bearer ", "");
    if (!token.equals(request.path.equals("/apps.connections.open") ? APP_TOKEN : token())) {
      return error("invalid_auth");
    }
    JsonNode body = request.json();
    return switch (request.path) {
      case "/apps.connections.open" -> {
        String path = "?ticket=" + serial.incrementAndGet();
        tickets.add("/socket" + path);
        yield new Reply(200, Json.object().put("ok", true).put("url", socketUrl() + path));
      }
      case "/chat.postMessage" -> {
        broke(
            !body.path("unfurl_links").asBoolean(true)
                && !body.path("unfurl_media").asBoolean(true),
            "unfurls");
        yield put(body, timestamp());
      }
      case "/chat.update" ->
          knows(body.path("ts").asText())
              ? put(body, body.path("ts").asText())
              : error("message_not_found");
      default -> error("unknown_method");
    };
  }

  private Reply put(JsonNode body, String id) {
    if (!body.path("channel").asText().equals(CHANNEL)) {
      return error("channel_not_found");
    }
    StringBuilder live = new StringBuilder(body.path("text").asText());
    StringBuilder verbatim = new StringBuilder();
    for (JsonNode part : body.at("/blocks/0/elements")) {
      boolean code = part.path("type").asText().equals("rich_text_preformatted");
      for (JsonNode element : part.path("elements")) {
        String text = element.path("text").asText() + element.path("url").asText();
        if (broke(!text.isEmpty() && text.length() <= 3000, "text of " + text.length())) {
          return error("invalid_blocks");
        }
        (code ? verbatim : live).append(text);
      }
    }
    int wait = admit(id, 50);
    if (wait > 0) {
      return new Reply(429, error("ratelimited").body(), Map.of("Retry-After", "" + wait));
    }
    show(new Shown(id, live.toString(), verbatim.toString(), body.findValuesAsText("action_id")));
    return new Reply(200, Json.object().put("ok", true).put("ts", id));
  }

  @Override
  protected void opened(Peer opened) {
    broke(tickets.remove(opened.path()), "a socket's address is good once");
    opened.send("{\"type\":\"hello\",\"num_connections\":1}");
    peer = opened;
  }

  @Override
  protected void received(Peer from, JsonNode message) {
    broke(unacknowledged.remove(message.path("envelope_id").asText()), "unknown envelope");
  }

  private void envelope(String type, ObjectNode payload) {
    String id = "e" + serial.incrementAndGet();
    unacknowledged.add(id);
    peer.send(Json.object().put("envelope_id", id).put("type", type).set("payload", payload));
  }

  private synchronized String timestamp() {
    lastMicros = Math.max(lastMicros + 1, clock.millis() * 1000);
    return "%d.%06d".formatted(lastMicros / 1_000_000, lastMicros % 1_000_000);
  }

  private static Reply error(String code) {
    return new Reply(200, Json.object().put("ok", false).put("error", code));
  }
}
