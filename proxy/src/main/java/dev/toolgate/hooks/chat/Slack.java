package dev.toolgate.hooks.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.hooks.delivery.HookHttpClient;
import dev.toolgate.hooks.delivery.Pace;
import dev.toolgate.hooks.delivery.ServiceResponse;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.json.Json;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;

/** Slack's Web API, with Socket Mode for answers. */
public final class Slack implements Messenger {
  private static final Duration QUIET = Duration.ofSeconds(20);
  private static final Set<String> PERMANENT =
      Set.of(
          "invalid_blocks",
          "msg_too_long",
          "msg_blocks_too_long",
          "message_not_found",
          "cant_update_message",
          "edit_window_closed");

  private final HookConfig.Slack config;
  private final HookHttpClient http;

  public Slack(HookConfig.Slack config, HookHttpClient http) {
    this.config = config;
    this.http = http;
  }

  @Override
  public int longest() {
    return 3000;
  }

  /** The limit of {@code chat.update}, which is the lower one. */
  @Override
  public Pace pace() {
    return Pace.chat(50);
  }

  @Override
  public String post(Post post, String key) throws Undelivered {
    ObjectNode message =
        message(post).put("mrkdwn", false).put("unfurl_links", false).put("unfurl_media", false);
    if (!post.thread().isEmpty()) {
      message.put("thread_ts", post.thread());
    }
    return call("chat.postMessage", config.token(), message).path("ts").asText();
  }

  @Override
  public void edit(String message, Post post) throws Undelivered {
    call("chat.update", config.token(), message(post).put("ts", message));
  }

  @Override
  public void listen(Consumer<IncomingMessage> inbox, Runnable connected) throws Undelivered {
    String url =
        call("apps.connections.open", config.appToken(), Json.object()).path("url").asText();
    try (JsonWebSocket socket = new JsonWebSocket(http, url, config.baseUrl())) {
      for (boolean pinged = false; ; ) {
        JsonWebSocket.Frame frame = socket.next(QUIET);
        if (frame instanceof JsonWebSocket.Closed closed) {
          throw new Undelivered("Slack closed the connection: " + closed.code());
        }
        if (frame instanceof JsonWebSocket.Message message
            && !receive(socket, message.json(), inbox, connected)) {
          return;
        }
        if (frame == null) {
          // A connection that died while the laptop slept is silent, not closed.
          if (pinged) {
            throw new Undelivered("Slack stopped answering");
          }
          socket.ping();
        }
        pinged = frame == null;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** False if Slack asks for a new connection. */
  private static boolean receive(
      JsonWebSocket socket, JsonNode envelope, Consumer<IncomingMessage> inbox, Runnable connected)
      throws Undelivered {
    if (envelope.has("envelope_id")) {
      socket.send(Json.object().put("envelope_id", envelope.path("envelope_id").asText()));
    }
    switch (envelope.path("type").asText()) {
      case "hello" -> connected.run();
      case "events_api" -> written(envelope.at("/payload/event"), inbox);
      case "interactive" -> pressed(envelope.path("payload"), inbox);
      case "disconnect" -> {
        if (envelope.path("reason").asText().equals("link_disabled")) {
          throw new Undelivered("Socket Mode is switched off in the Slack app's settings");
        }
        return false;
      }
      default -> {}
    }
    return true;
  }

  private static void written(JsonNode event, Consumer<IncomingMessage> inbox) {
    // Any other subtype is an edit, a deletion, a bot's post or a notice.
    boolean ownWords =
        event.path("type").asText().equals("message")
            && event.path("subtype").asText().matches("|thread_broadcast")
            && !event.hasNonNull("bot_id")
            && !event.hasNonNull("app_id");
    if (ownWords) {
      String thread = event.path("thread_ts").asText();
      inbox.accept(
          new IncomingMessage(
              event.path("ts").asText(),
              event.path("channel").asText(),
              event.path("user").asText(),
              event
                  .path("text")
                  .asText()
                  .replace("&lt;", "<")
                  .replace("&gt;", ">")
                  .replace("&amp;", "&"),
              thread,
              thread,
              Instant.ofEpochSecond((long) event.path("ts").asDouble())));
    }
  }

  private static void pressed(JsonNode payload, Consumer<IncomingMessage> inbox) {
    if (payload.path("type").asText().equals("block_actions")) {
      String person = payload.at("/user/id").asText();
      inbox.accept(
          IncomingMessage.press(
              person + "/" + payload.at("/actions/0/action_ts").asText(),
              payload.at("/container/channel_id").asText(),
              person,
              payload.at("/actions/0/action_id").asText(),
              payload.at("/container/message_ts").asText()));
    }
  }

  // Slack parses `text`, so that holds only our own words. Rich text elements are never parsed.
  private ObjectNode message(Post post) {
    ObjectNode message = Json.object().put("channel", config.chat());
    message.put(
        "text", post.head().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
    ArrayNode blocks = message.putArray("blocks");
    ArrayNode parts = blocks.addObject().put("type", "rich_text").putArray("elements");
    part(parts, "rich_text_section", post.head());
    if (!post.verbatim().isEmpty()) {
      part(parts, "rich_text_preformatted", post.verbatim());
      part(parts, "rich_text_section", post.foot() + "\n")
          .addObject()
          .put("type", "link")
          .put("url", post.link());
    }
    if (!post.buttons().isEmpty()) {
      ArrayNode buttons = blocks.addObject().put("type", "actions").putArray("elements");
      for (Choice choice : post.buttons()) {
        ObjectNode button =
            buttons.addObject().put("type", "button").put("action_id", choice.word());
        button.putObject("text").put("type", "plain_text").put("text", choice.label());
        if (choice != Choice.ALWAYS) {
          button.put("style", choice == Choice.YES ? "primary" : "danger");
        }
      }
    }
    return message;
  }

  private static ArrayNode part(ArrayNode parts, String type, String text) {
    ArrayNode elements = parts.addObject().put("type", type).putArray("elements");
    elements.addObject().put("type", "text").put("text", text);
    return elements;
  }

  private JsonNode call(String method, String token, ObjectNode body) throws Undelivered {
    URI url = URI.create(config.baseUrl() + "/" + method);
    ServiceResponse response =
        http.send(
            HookHttpClient.json("POST", url, body).header("Authorization", "Bearer " + token));
    if (response.json().path("ok").asBoolean()) {
      return response.json();
    }
    String code = response.json().path("error").asText(Integer.toString(response.status()));
    String error = "Slack answered " + method + " with " + code;
    throw PERMANENT.contains(code)
        ? Undelivered.permanent(error)
        : new Undelivered(error, response.retryAfter());
  }
}
