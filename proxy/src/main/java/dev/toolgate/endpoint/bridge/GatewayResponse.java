package dev.toolgate.endpoint.bridge;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.spec.HttpHeaders.MCP_SESSION_ID;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.BadJson;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The gateway's answer to one HTTP request: a refusal, or messages to be read as they come. */
final class GatewayResponse implements AutoCloseable {
  private static final String DATA = "data:";
  private static final int SILENCE_SECONDS = 60;

  private final HttpResponse<InputStream> response;
  private final BufferedReader lines;
  private final boolean events;
  private final @Nullable ObjectNode refusal;
  private volatile boolean heard;
  private volatile boolean closed;

  GatewayResponse(HttpResponse<InputStream> response) throws IOException {
    this.response = response;
    lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8));
    events = response.headers().firstValue("Content-Type").orElse("").contains("event-stream");
    refusal = refused() ? readRefusal() : null;
  }

  boolean refused() {
    return response.statusCode() >= 300;
  }

  /** Whether the gateway gave this status, and not a proxy that may have passed the request on. */
  boolean refusedWith(int status) {
    return response.statusCode() == status && refusal != null;
  }

  /** A refusal as a JSON-RPC error object. */
  ObjectNode error() {
    if (refusedWith(401)) {
      return Reply.failure(
              INVALID_REQUEST,
              "Toolgate refused TOOLGATE_TOKEN: it must be the token of a connection that is not revoked")
          .error();
    }
    return refusal != null
        ? refusal
        : Reply.failure(
                INTERNAL_ERROR,
                "%s answered with HTTP status %d and not as Toolgate does, so the outcome is unknown. Check TOOLGATE_URL"
                    .formatted(response.uri(), response.statusCode()))
            .error();
  }

  @Nullable String session() {
    return response.headers().firstValue(MCP_SESSION_ID).orElse(null);
  }

  /** Null at the end. The gateway writes each message on one line. */
  @Nullable JsonNode next() throws IOException {
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      heard = true;
      if (!events || line.startsWith(DATA)) {
        try {
          return Json.read(events ? line.substring(DATA.length()) : line);
        } catch (BadJson e) {
          throw new IOException("the answer is not JSON", e);
        }
      }
    }
    return null;
  }

  /**
   * Closes an endless stream once its keep-alives stop coming, since the network has then lost it.
   */
  void closeWhenSilent() {
    heard = false;
    CompletableFuture.delayedExecutor(SILENCE_SECONDS, TimeUnit.SECONDS)
        .execute(this::checkSilence);
  }

  /** May be called from another thread, to end a read. */
  @Override
  public void close() {
    closed = true;
    try {
      response.body().close();
    } catch (IOException alreadyBroken) {
      // There is nothing left to release.
    }
  }

  private void checkSilence() {
    if (heard && !closed) {
      closeWhenSilent();
    } else {
      close();
    }
  }

  private @Nullable ObjectNode readRefusal() throws IOException {
    try (InputStream body = response.body()) {
      JsonNode json = Json.read(body);
      return json.has("jsonrpc") && json.get("error") instanceof ObjectNode error ? error : null;
    } catch (BadJson notTheGateways) {
      return null;
    }
  }
}
