package dev.toolgate.hooks.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The Telegram Bot API for one group, as its documentation describes it. */
final class FakeTelegram extends FakeChat {
  private static final long CHAT = -100123;

  final AtomicLong pressesAnswered = new AtomicLong();
  final AtomicLong conflicts = new AtomicLong();
  private final AtomicLong ids = new AtomicLong(100);
  private final List<ObjectNode> updates = new ArrayList<>();
  private long nextUpdate = 7000;
  private volatile int polls;
  volatile boolean member = true;

  @Override
  String entry() {
    return "{type: telegram, baseUrl: '%s', token: '%s', chat: %d, %s}"
        .formatted(url(), token(), CHAT, people(""));
  }

  @Override
  String token() {
    return "42:telegram-secret";
  }

  @Override
  boolean listening() {
    return polls > 0;
  }

  @Override
  Runnable write(int person, String text, Shown replyTo, boolean elsewhere) {
    ObjectNode message = message(person, text, replyTo);
    message.withObject("chat").put("id", elsewhere ? -5 : CHAT);
    return () -> update("message", message);
  }

  ObjectNode message(int person, String text, Shown replyTo) {
    ObjectNode message = Json.object().put("message_id", ids.incrementAndGet()).put("text", text);
    message.put("date", clock.instant().getEpochSecond()).putObject("chat").put("id", CHAT);
    message.putObject("from").put("id", person).put("is_bot", false);
    if (replyTo != null) {
      message.putObject("reply_to_message").put("message_id", Long.parseLong(replyTo.id()));
    }
    return message;
  }

  @Override
  void press(int person, Shown message, String button) {
    ObjectNode press = Json.object().put("id", "9" + ids.incrementAndGet()).put("data", button);
    press.putObject("from").put("id", person);
    press
        .putObject("message")
        .put("message_id", Long.parseLong(message.id()))
        .putObject("chat")
        .put("id", CHAT);
    update("callback_query", press);
  }

  synchronized void update(String kind, ObjectNode content) {
    updates.add(Json.object().put("update_id", nextUpdate++).set(kind, content));
    notifyAll();
  }

  @Override
  protected Reply answer(Request request) throws InterruptedException {
    String prefix = "/bot" + token() + "/";
    if (!request.path.startsWith(prefix)) {
      return error(401, "Unauthorized");
    }
    JsonNode body = request.json();
    return switch (request.path.substring(prefix.length())) {
      case "getUpdates" -> poll(body);
      case "sendMessage" -> put(body, Long.toString(ids.incrementAndGet()));
      case "editMessageText" ->
          broke(knows(body.path("message_id").asText()), "edited an unknown message")
              ? error(400, "Bad Request: message to edit not found")
              : put(body, body.path("message_id").asText());
      case "answerCallbackQuery" -> ok(Json.object().put("n", pressesAnswered.incrementAndGet()));
      default -> error(404, "Not Found");
    };
  }

  private synchronized Reply poll(JsonNode body) throws InterruptedException {
    int mine = ++polls;
    notifyAll();
    updates.removeIf(update -> update.path("update_id").asLong() < body.path("offset").asLong());
    long end = System.currentTimeMillis() + body.path("timeout").asLong() * 1000;
    while (updates.isEmpty() && mine == polls && System.currentTimeMillis() < end) {
      wait(Math.max(1, end - System.currentTimeMillis()));
    }
    conflicts.addAndGet(mine == polls ? 0 : 1);
    return mine == polls
        ? ok(Json.array().addAll(updates.stream().limit(body.path("limit").asInt(100)).toList()))
        : error(409, "Conflict: terminated by other getUpdates request");
  }

  private Reply put(JsonNode body, String id) {
    String text = body.path("text").asText();
    int from = body.at("/entities/0/offset").asInt();
    int to = from + body.at("/entities/0/length").asInt();
    List<String> buttons = body.findValuesAsText("callback_data");
    if (body.path("chat_id").asLong() != CHAT || !member) {
      return error(400, "Bad Request: chat not found");
    }
    if (broke(!text.isEmpty() && text.length() <= 4096, "text of " + text.length())
        || broke(
            to <= text.length() && (to == 0 || body.at("/entities/0/type").asText().equals("pre")),
            "entity")
        || broke(
            buttons.stream().allMatch(data -> data.getBytes(UTF_8).length <= 64), "callback_data")
        || broke(!body.has("parse_mode"), "parse_mode")
        || broke(body.at("/link_preview_options/is_disabled").asBoolean(), "link preview")) {
      return error(400, "Bad Request");
    }
    int wait = admit(id, 20);
    if (wait > 0) {
      ObjectNode refusal =
          Json.readObject(error(429, "Too Many Requests: retry after " + wait).body());
      refusal.putObject("parameters").put("retry_after", wait);
      return new Reply(429, refusal);
    }
    show(
        new Shown(
            id, text.substring(0, from) + text.substring(to), text.substring(from, to), buttons));
    return ok(Json.object().put("message_id", Long.parseLong(id)));
  }

  private static Reply ok(JsonNode result) {
    return new Reply(200, Json.object().put("ok", true).set("result", result));
  }

  private static Reply error(int code, String description) {
    return new Reply(
        code,
        Json.object().put("ok", false).put("error_code", code).put("description", description));
  }
}
