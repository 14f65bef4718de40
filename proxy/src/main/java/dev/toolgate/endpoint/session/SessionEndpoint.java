package dev.toolgate.endpoint.session;

import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.spec.HttpHeaders.MCP_SESSION_ID;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.admission.MessageScanner;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.relay.ServerDescription;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Rpc;
import io.modelcontextprotocol.spec.ProtocolVersions;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Streamable HTTP as it is in the revisions with sessions, 2024-11-05 to 2025-11-25. */
@Singleton
public final class SessionEndpoint {
  private static final String BATCH_REVISION = ProtocolVersions.MCP_2025_03_26;
  private static final int MOST_IN_BATCH = 100;
  private static final int CAPABILITY_CHARACTERS = 16 << 10;

  private final ClientSessions sessions;
  private final SessionMethods methods;
  private final SessionStreams streams;
  private final SessionCalls calls;
  private final ServerDescription description;

  SessionEndpoint(
      ClientSessions sessions,
      SessionMethods methods,
      SessionStreams streams,
      SessionCalls calls,
      ServerDescription description) {
    this.sessions = sessions;
    this.methods = methods;
    this.streams = streams;
    this.calls = calls;
    this.description = description;
  }

  public void initialize(McpExchange exchange, ClientMessage.Call call) {
    String asked = call.params().path("protocolVersion").textValue();
    if (asked == null) {
      throw Rejection.invalidParams("initialize needs a protocolVersion");
    }
    String revision =
        Protocol.WITH_SESSIONS.contains(asked) ? asked : Protocol.WITH_SESSIONS.get(0);
    ObjectNode declared = ClientMessage.objectOrAbsent(call.params(), "capabilities");
    String capabilities = declared == null ? "{}" : Json.text(declared);
    if (capabilities.length() > CAPABILITY_CHARACTERS) {
      throw Rejection.invalidParams(
          "capabilities is larger than the limit of " + (CAPABILITY_CHARACTERS >> 10) + " KiB");
    }

    exchange.after(
        call.id(),
        Mono.fromFuture(sessions.open(exchange.connection().identity(), revision, capabilities))
            .doOnNext(id -> exchange.answerHeader(MCP_SESSION_ID, id))
            .then(description.initialized(exchange.connection(), revision)),
        result -> exchange.finish(200, Rpc.response(call.id(), result)));
  }

  public void post(McpExchange exchange, ClientMessage message) {
    JsonNode id = message instanceof ClientMessage.Call call ? call.id() : null;
    within(
        exchange,
        id,
        session ->
            exchange.after(
                id,
                Mono.fromFuture(methods.handle(exchange, session, message)),
                response -> finish(exchange, id != null, response)));
  }

  public void batch(McpExchange exchange, ArrayNode batch) {
    if (batch.isEmpty() || batch.size() > MOST_IN_BATCH) {
      throw Rejection.invalidRequest("A batch has from 1 to " + MOST_IN_BATCH + " messages");
    }
    within(exchange, null, session -> runBatch(exchange, session, batch));
  }

  public void listen(McpExchange exchange) {
    if (!exchange.acceptsStream()) {
      throw new Rejection(406, INVALID_REQUEST, "GET needs Accept: text/event-stream");
    }
    within(exchange, null, session -> streams.open(exchange, session));
  }

  public void end(McpExchange exchange) {
    within(
        exchange,
        null,
        session ->
            exchange.after(
                null,
                Mono.fromFuture(sessions.end(session.id())),
                ended -> exchange.finish(200, null)));
  }

  /** Whether any call is in the gate, even one whose client has gone. */
  public boolean busy() {
    return calls.any();
  }

  private void runBatch(McpExchange exchange, ClientSession session, ArrayNode batch) {
    if (!session.revision().equals(BATCH_REVISION)) {
      throw Rejection.invalidRequest(
          "Revision " + session.revision() + " has no batches: send one message at a time");
    }
    List<CompletableFuture<@Nullable JsonNode>> parts = new ArrayList<>();
    if (!exchange.keep((long) MessageScanner.OVERHEAD * batch.size())) {
      throw Rejection.unavailable("The connection has too many unanswered batches");
    }
    for (JsonNode json : batch) {
      // A message's failure does not fail the batch, since the others may have run and their
      // results must not be lost.
      parts.add(
          CompletableFuture.completedFuture(json)
              .thenCompose(part -> methods.handle(exchange, session, ClientMessage.of(part)))
              .exceptionally(
                  error -> Rpc.response(ClientMessage.idOf(json), Rejection.of(error).reply())));
    }
    Runnable answer =
        () -> {
          ArrayNode responses = Json.array();
          for (CompletableFuture<@Nullable JsonNode> part : parts) {
            JsonNode response = part.join();
            if (response != null) {
              responses.add(response);
            }
          }
          finish(exchange, false, responses.isEmpty() ? null : responses);
        };
    exchange.after(
        null,
        Mono.fromFuture(CompletableFuture.allOf(parts.toArray(CompletableFuture[]::new))),
        done -> answer.run());
  }

  private static void finish(McpExchange exchange, boolean request, @Nullable JsonNode response) {
    if (response == null && request && exchange.acceptsStream()) {
      exchange.stand(); // A cancelled request gets a stream with no response in it.
    }
    exchange.finish(response == null ? 202 : 200, response);
  }

  private void within(
      McpExchange exchange, @Nullable JsonNode requestId, Consumer<ClientSession> work) {
    String id = exchange.header(MCP_SESSION_ID);
    if (id == null) {
      throw Rejection.invalidRequest(
          "Mcp-Session-Id is missing: send initialize first, and then the id that it returns");
    }
    String revision = exchange.header(MCP_PROTOCOL_VERSION);
    if (revision != null && !Protocol.WITH_SESSIONS.contains(revision)) {
      throw Rejection.unsupportedRevision(revision);
    }
    Consumer<@Nullable ClientSession> checked =
        session -> {
          // Another connection's session gets the same answer as one that does not exist.
          if (session == null || !session.connection().equals(exchange.connection().identity())) {
            throw new Rejection(
                404, INVALID_REQUEST, "The session is unknown or over: initialize again");
          }
          work.accept(session);
        };
    CompletableFuture<@Nullable ClientSession> found = sessions.find(id);
    if (found.isDone()) {
      checked.accept(found.join());
    } else {
      exchange.after(
          requestId,
          Mono.fromFuture(found.thenApplyAsync(session -> session, exchange.executor())),
          checked);
    }
  }
}
