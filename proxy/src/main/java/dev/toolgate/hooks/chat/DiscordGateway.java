package dev.toolgate.hooks.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.hooks.delivery.HookHttpClient;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.json.Json;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;

/** A session on Discord's gateway, which outlives a connection so that no answer is missed. */
final class DiscordGateway {
  private static final int DISPATCH = 0;
  private static final int HEARTBEAT = 1;
  private static final int IDENTIFY = 2;
  private static final int RESUME = 6;
  private static final int RECONNECT = 7;
  private static final int INVALID_SESSION = 9;
  private static final int HELLO = 10;
  private static final int HEARTBEAT_ACK = 11;

  private static final int GUILD_AND_DIRECT_MESSAGES = (1 << 9) | (1 << 12);
  private static final int MESSAGE_CONTENT = 1 << 15;

  private final HookConfig.Discord config;
  private final HookHttpClient http;
  private int intents = GUILD_AND_DIRECT_MESSAGES | MESSAGE_CONTENT;
  private String address = "";
  private String session = "";
  private JsonNode sequence = NullNode.getInstance();

  DiscordGateway(HookConfig.Discord config, HookHttpClient http) {
    this.config = config;
    this.http = http;
  }

  boolean resumable() {
    return !session.isEmpty();
  }

  void startAt(String address) {
    this.address = address;
    sequence = NullNode.getInstance();
  }

  /** Serves one connection, passing on each event's name and data. */
  void run(BiConsumer<String, JsonNode> events) throws Undelivered {
    // A session is kept only once Discord has confirmed it, so a dead address is tried once.
    String resuming = session;
    session = "";
    String url = address.replaceFirst("/$", "") + "/?v=10&encoding=json";
    try (JsonWebSocket socket = new JsonWebSocket(http, url, config.baseUrl())) {
      JsonWebSocket.Frame first = socket.next(Duration.ofSeconds(15));
      if (!(first instanceof JsonWebSocket.Message hello)
          || hello.json().path("op").asInt() != HELLO) {
        throw new Undelivered("Discord's gateway did not say hello");
      }
      socket.send(resuming.isEmpty() ? identify() : resume(resuming));
      long interval = Math.max(1, hello.json().at("/d/heartbeat_interval").asLong());
      converse(socket, Duration.ofMillis(interval).toNanos(), resuming, events);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void converse(
      JsonWebSocket socket, long interval, String resuming, BiConsumer<String, JsonNode> events)
      throws Undelivered, InterruptedException {
    long nextBeat = System.nanoTime() + ThreadLocalRandom.current().nextLong(interval);
    boolean acknowledged = true;
    while (true) {
      JsonWebSocket.Frame frame = socket.next(Duration.ofNanos(nextBeat - System.nanoTime()));
      if (frame instanceof JsonWebSocket.Closed closed) {
        closed(closed);
        return;
      }
      if (frame instanceof JsonWebSocket.Message message) {
        JsonNode payload = message.json();
        switch (payload.path("op").asInt(-1)) {
          case DISPATCH -> dispatch(payload, resuming, events);
          case HEARTBEAT -> socket.send(payload(HEARTBEAT, sequence));
          case HEARTBEAT_ACK -> acknowledged = true;
          case RECONNECT -> {
            return;
          }
          case INVALID_SESSION -> {
            session = payload.path("d").asBoolean() ? session : "";
            return;
          }
          default -> {}
        }
      }
      // A beat is missed only once everything that came in has been read.
      if (System.nanoTime() - nextBeat >= 0 && (acknowledged || frame == null)) {
        if (!acknowledged) {
          throw new Undelivered("Discord's gateway stopped answering");
        }
        socket.send(payload(HEARTBEAT, sequence));
        acknowledged = false;
        nextBeat = System.nanoTime() + interval;
      }
    }
  }

  private void dispatch(JsonNode payload, String resuming, BiConsumer<String, JsonNode> events) {
    String event = payload.path("t").asText();
    if (event.equals("READY")) {
      session = payload.at("/d/session_id").asText();
      address = payload.at("/d/resume_gateway_url").asText(address);
    } else if (session.isEmpty()) {
      session = resuming;
    }
    events.accept(event, payload.path("d"));
    sequence = payload.path("s");
  }

  private void closed(JsonWebSocket.Closed closed) throws Undelivered {
    String error =
        ("Discord closed the connection: " + closed.code() + " " + closed.reason()).strip();
    if (closed.code() == 4014 && (intents & MESSAGE_CONTENT) != 0) {
      // Without the privileged intent there are still buttons, and replies that mention the bot.
      intents = GUILD_AND_DIRECT_MESSAGES;
      return;
    }
    switch (closed.code()) {
      case 4004, 4010, 4011, 4012, 4013, 4014 -> {
        session = "";
        throw Undelivered.permanent(error);
      }
      case 4003, 4007, 4009 -> session = "";
      case 1000, 1001 -> {}
      default -> throw new Undelivered(error);
    }
  }

  private ObjectNode identify() {
    ObjectNode data = Json.object().put("token", config.token()).put("intents", intents);
    data.putObject("properties")
        .put("os", System.getProperty("os.name"))
        .put("browser", "toolgate")
        .put("device", "toolgate");
    return payload(IDENTIFY, data);
  }

  private ObjectNode resume(String resuming) {
    ObjectNode data = Json.object().put("token", config.token()).put("session_id", resuming);
    return payload(RESUME, data.set("seq", sequence));
  }

  private static ObjectNode payload(int op, JsonNode data) {
    return Json.object().put("op", op).set("d", data);
  }
}
