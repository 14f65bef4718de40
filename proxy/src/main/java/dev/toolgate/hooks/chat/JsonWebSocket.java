package dev.toolgate.hooks.chat;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.hooks.delivery.HookHttpClient;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.json.BadJson;
import dev.toolgate.json.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A WebSocket of JSON messages, for one thread that reads and writes in turn. */
final class JsonWebSocket implements AutoCloseable {
  private static final Duration SEND_TIMEOUT = Duration.ofSeconds(10);

  /** What comes in. */
  sealed interface Frame {}

  record Message(JsonNode json) implements Frame {}

  record Pong() implements Frame {}

  record Closed(int code, String reason) implements Frame {}

  private final BlockingQueue<Frame> frames = new LinkedBlockingQueue<>();
  private final URI url;
  private final WebSocket socket;

  /**
   * Connects to an address that a service gave.
   *
   * @param api the service's API; if that is encrypted, so must the socket be
   */
  JsonWebSocket(HookHttpClient http, String address, URI api) throws Undelivered {
    url = checked(address, api.getScheme().equals("https") ? "wss" : "wss?");
    socket = http.connect(url, new Listener());
  }

  /** The next frame, or null if none comes in this time. */
  @Nullable Frame next(Duration wait) throws InterruptedException {
    Frame frame = frames.poll(wait.toMillis(), MILLISECONDS);
    if (frame != null) {
      // One frame is asked for at a time, so that a flood waits in the network and not here.
      socket.request(1);
    }
    return frame;
  }

  void send(JsonNode message) throws Undelivered {
    HookHttpClient.await(
        Mono.fromFuture(socket.sendText(Json.text(message), true)), url, SEND_TIMEOUT);
  }

  void ping() throws Undelivered {
    HookHttpClient.await(
        Mono.fromFuture(socket.sendPing(ByteBuffer.allocate(0))), url, SEND_TIMEOUT);
  }

  /** Drops the connection with no closing handshake, which leaves a Discord session resumable. */
  @Override
  public void close() {
    socket.abort();
  }

  private static URI checked(String address, String schemes) throws Undelivered {
    try {
      URI url = new URI(address);
      if (url.getHost() != null && String.valueOf(url.getScheme()).matches(schemes)) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Reported below, without the address: it holds a ticket.
    }
    throw new Undelivered("the service gave no usable wss:// address");
  }

  private final class Listener implements WebSocket.Listener {
    private final StringBuilder text = new StringBuilder();

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      if (text.length() < HookHttpClient.LARGEST_ANSWER) {
        text.append(part);
      }
      if (!last) {
        from.request(1);
        return null;
      }
      try {
        frames.add(new Message(Json.read(text.toString())));
      } catch (BadJson e) {
        // Cut short or malformed, so not a person's answer.
        from.request(1);
      }
      text.setLength(0);
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onPong(WebSocket from, ByteBuffer message) {
      frames.add(new Pong());
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int code, String reason) {
      frames.add(new Closed(code, reason));
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
      frames.add(new Closed(1006, Threads.reason(error)));
    }
  }
}
