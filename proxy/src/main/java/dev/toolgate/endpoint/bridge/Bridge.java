package dev.toolgate.endpoint.bridge;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.PARSE_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_INITIALIZE;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_CANCELLED;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_SUBSCRIPTIONS_LISTEN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.json.BadJson;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An MCP server on standard streams that passes each message, byte for byte, to a running gateway.
 * It judges nothing, and never sends again what may have been received.
 */
public final class Bridge {
  private final BridgeOutput output;
  private final RenewingSession session;
  private final StatelessRequests stateless;
  private final Duration patience;
  private final Map<JsonNode, InFlightMessage> inFlightById = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemon("stdio"));

  /**
   * {@code patience} is how long a message waits for an unreachable gateway, and how long the
   * bridge waits for the last answers once its input has ended.
   */
  public Bridge(URI endpoint, String token, Duration patience, PrintStream out, PrintStream log) {
    GatewayClient gateway = new GatewayClient(endpoint, token, patience);
    this.patience = patience;
    output = new BridgeOutput(out, log);
    session = new RenewingSession(gateway, output);
    stateless = new StatelessRequests(gateway, output);
  }

  /** Returns when the input has ended. */
  public void run(InputStream in) throws IOException, InterruptedException {
    // This charset keeps every byte, so the gateway judges what the client wrote.
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, ISO_8859_1));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (!line.isBlank()) {
        take(line.getBytes(ISO_8859_1));
      }
    }
    inFlightById.values().stream().filter(InFlightMessage::endless).forEach(InFlightMessage::abort);
    threads.shutdown();
    threads.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
    session.end();
  }

  private void take(byte[] bytes) {
    JsonNode message;
    try {
      message = Json.read(bytes);
    } catch (BadJson e) {
      int code = e.syntax() ? PARSE_ERROR : INVALID_REQUEST;
      output.respond(Rpc.idIn(bytes), Reply.failure(code, e.getMessage()));
      return;
    }
    String method = message.path("method").asText();
    InFlightMessage inFlight = new InFlightMessage(method.equals(METHOD_SUBSCRIPTIONS_LISTEN));
    JsonNode id = message.has("method") ? ClientMessage.idOf(message) : null;
    if (id != null) {
      inFlightById.put(id, inFlight);
    }
    if (method.equals(METHOD_NOTIFICATION_CANCELLED)) {
      InFlightMessage cancelled = inFlightById.remove(message.path("params").path("requestId"));
      if (cancelled != null) {
        cancelled.abort();
      }
    }
    if (method.equals(METHOD_INITIALIZE)) {
      send(inFlight, id, message, bytes); // Later messages need the session that this one opens.
    } else {
      threads.execute(() -> send(inFlight, id, message, bytes));
    }
  }

  /** The id is null unless the message is a request. */
  private void send(
      InFlightMessage inFlight, @Nullable JsonNode id, JsonNode message, byte[] bytes) {
    try {
      if (inFlight.begin()) {
        deliver(inFlight, id, message, bytes);
      }
    } catch (GatewayClient.NotSent | IllegalArgumentException e) {
      fail(inFlight, id, Reply.failure(INTERNAL_ERROR, Threads.reason(e)));
    } catch (IOException | InterruptedException e) {
      fail(
          inFlight,
          id,
          Reply.failure(
              INTERNAL_ERROR,
              "The connection to Toolgate broke before it answered, so the outcome is unknown. The request was not sent again"));
    } finally {
      inFlight.end();
      if (id != null) {
        inFlightById.remove(id, inFlight);
      }
    }
  }

  private void deliver(
      InFlightMessage inFlight, @Nullable JsonNode id, JsonNode message, byte[] bytes)
      throws IOException, InterruptedException {
    boolean sessionless = StatelessRequests.isStateless(message);
    if (sessionless && inFlight.endless()) {
      stateless.listen(inFlight, message, bytes);
      return;
    }
    if (!sessionless && message.path("method").asText().equals(METHOD_INITIALIZE)) {
      output.write(session.initialize(message));
      return;
    }
    try (GatewayResponse answer =
        inFlight.reading(sessionless ? stateless.post(message, bytes) : session.post(bytes))) {
      if (answer.refused()) {
        Reply.Failure refusal = new Reply.Failure(answer.error());
        if (id == null && !message.has("jsonrpc")) {
          output.respond(null, refusal);
        }
        fail(inFlight, id, refusal);
      } else if (!relay(answer, message) && id != null) {
        throw new IOException("the answer ended with no response");
      }
    }
  }

  /** Returns whether the response came. */
  private boolean relay(GatewayResponse answer, JsonNode request) throws IOException {
    boolean responded = false;
    try {
      for (JsonNode message = answer.next(); message != null; message = answer.next()) {
        if (message.has("result")) {
          session.remember(request);
        }
        responded |= !message.has("method");
        output.write(message);
      }
    } catch (IOException e) {
      if (!responded) {
        throw e;
      }
    }
    return responded;
  }

  private void fail(InFlightMessage inFlight, @Nullable JsonNode id, Reply.Failure failure) {
    if (!inFlight.aborted()) {
      output.warn(failure.error().path("message").asText());
      if (id != null) {
        output.respond(id, failure);
      }
    }
  }
}
