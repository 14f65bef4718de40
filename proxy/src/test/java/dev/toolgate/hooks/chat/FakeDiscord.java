package dev.toolgate.hooks.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Discord's HTTP API and gateway for one channel, as its documentation describes them. */
final class FakeDiscord extends FakeChat {
  private static final String CHANNEL = "1100000000000000001";
  private static final String MESSAGES = "/channels/" + CHANNEL + "/messages";
  private static final int MESSAGE_CONTENT = 1 << 15;

  final AtomicInteger heartbeats = new AtomicInteger();
  final AtomicInteger pressesAnswered = new AtomicInteger();
  final List<Integer> identifiedWith = new CopyOnWriteArrayList<>();
  volatile boolean contentIntent = true;
  volatile boolean deaf;
  volatile int beatMillis = 41_250;
  volatile int sessionsLeft = 1000;
  volatile String bucketResetsAfter;
  private final List<ObjectNode> session = new ArrayList<>();
  private long lastId;
  private Peer peer;

  @Override
  String entry() {
    return "{type: discord, baseUrl: '%s', token: %s, chat: %s, %s}"
        .formatted(url(), token(), CHANNEL, people(""));
  }

  @Override
  String token() {
    return "discord.secret.token";
  }

  @Override
  synchronized boolean listening() {
    return peer != null && peer.channel().isActive();
  }

  @Override
  Runnable write(int person, String text, Shown replyTo, boolean elsewhere) {
    ObjectNode message = Json.object().put("id", snowflake()).put("content", text);
    message.put("channel_id", elsewhere ? "5" : CHANNEL).putObject("author").put("id", "" + person);
    if (replyTo != null) {
      message.putObject("message_reference").put("message_id", replyTo.id());
    }
    return () -> dispatch("MESSAGE_CREATE", message);
  }

  @Override
  void press(int person, Shown message, String button) {
    ObjectNode press = Json.object().put("id", snowflake()).put("type", 3).put("token", "once");
    press.put("channel_id", CHANNEL).putObject("member").putObject("user").put("id", "" + person);
    press.putObject("message").put("id", message.id());
    press.putObject("data").put("custom_id", button).put("component_type", 2);
    dispatch("INTERACTION_CREATE", press);
  }

  /** Ends the connection. What happens until the bot is back is kept for it to resume. */
  synchronized void askToReconnect() {
    peer.send("{\"op\":7,\"d\":null}");
    peer = null;
  }

  @Override
  protected Reply answer(Request request) {
    broke(request.headers.get("User-Agent").matches("DiscordBot \\(.+, .+\\)"), "User-Agent");
    if (request.path.matches("/interactions/\\d+/once/callback")) {
      broke(request.json().path("type").asInt() == 6, "callback type");
      pressesAnswered.incrementAndGet();
      return new Reply(204, "");
    }
    if (!("Bot " + token()).equals(request.headers.get("Authorization"))) {
      return new Reply(401, "{\"message\":\"401: Unauthorized\",\"code\":0}");
    }
    if (request.path.equals("/gateway/bot")) {
      ObjectNode bot = Json.object().put("url", socketUrl());
      bot.putObject("session_start_limit")
          .put("remaining", sessionsLeft)
          .put("reset_after", 3_600_000);
      return new Reply(200, bot);
    }
    if (request.method.equals("POST") && request.path.equals(MESSAGES)) {
      return put(request.json(), snowflake());
    }
    String id = request.path.replace(MESSAGES + "/", "");
    return request.method.equals("PATCH") && knows(id)
        ? put(request.json(), id)
        : new Reply(404, "{\"message\":\"Unknown Channel\",\"code\":10003}");
  }

  private Reply put(JsonNode body, String id) {
    String content = body.path("content").asText();
    if (broke(content.length() <= 2000, "content of " + content.length())
        || broke(body.path("nonce").asText().length() <= 25, "nonce")
        || broke(body.at("/allowed_mentions/parse").equals(Json.array()), "mentions allowed")
        || broke(body.path("flags").asInt() == 4, "embeds allowed")
        || broke(body.path("components").isArray(), "buttons left as they were")) {
      return new Reply(400, "{\"message\":\"Invalid Form Body\",\"code\":50035}");
    }
    int wait = admit(id, 60);
    if (wait > 0) {
      return new Reply(
          429,
          Json.object()
              .put("message", "You are being rate limited.")
              .put("retry_after", wait + 0.25));
    }
    String[] parts = (content + "``````").split("```", 3);
    String live = parts[0] + parts[2].replaceFirst("`{3,6}$", "");
    show(new Shown(id, live, parts[1], body.findValuesAsText("custom_id")));
    return new Reply(
        200,
        Json.object().put("id", id).toString(),
        bucketResetsAfter == null
            ? Map.of("X-RateLimit-Remaining", "4")
            : Map.of("X-RateLimit-Remaining", "0", "X-RateLimit-Reset-After", bucketResetsAfter));
  }

  @Override
  protected void opened(Peer opened) {
    broke(opened.path().endsWith("/?v=10&encoding=json"), "gateway address " + opened.path());
    opened.send("{\"op\":10,\"d\":{\"heartbeat_interval\":" + beatMillis + "}}");
  }

  @Override
  protected synchronized void received(Peer from, JsonNode payload) {
    JsonNode data = payload.path("d");
    if (payload.path("op").asInt() == 1) {
      heartbeats.incrementAndGet();
      if (!deaf) {
        from.send("{\"op\":11}");
      }
    } else if (!data.path("token").asText().equals(token())) {
      from.close(4004, "Authentication failed.");
    } else if (payload.path("op").asInt() == 2) {
      identify(from, data);
    } else if (broke(
        from.path().contains("/resume/") && data.path("session_id").asText().equals("s1"),
        "resume")) {
      from.send("{\"op\":9,\"d\":false}");
    } else {
      peer = from;
      session.subList(data.path("seq").asInt(), session.size()).forEach(from::send);
      dispatch("RESUMED", Json.object());
    }
  }

  private void identify(Peer from, JsonNode data) {
    identifiedWith.add(data.path("intents").asInt());
    broke(data.at("/properties/os").isTextual(), "identify properties");
    if (!contentIntent && (data.path("intents").asInt() & MESSAGE_CONTENT) != 0) {
      from.close(4014, "Disallowed intent(s).");
      return;
    }
    peer = from;
    session.clear();
    ObjectNode ready =
        Json.object().put("session_id", "s1").put("resume_gateway_url", socketUrl() + "/resume");
    dispatch("READY", ready.set("user", Json.object().put("id", "77")));
  }

  private synchronized void dispatch(String event, ObjectNode data) {
    ObjectNode payload =
        Json.object().put("op", 0).put("t", event).put("s", session.size() + 1).set("d", data);
    session.add(payload);
    if (peer != null) {
      peer.send(payload);
    }
  }

  private synchronized String snowflake() {
    lastId = Math.max(lastId + 1, (clock.millis() - 1_420_070_400_000L) << 22);
    return Long.toString(lastId);
  }
}
