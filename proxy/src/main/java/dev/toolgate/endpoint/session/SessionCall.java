package dev.toolgate.endpoint.session;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_MESSAGE;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_NOTIFICATION_ELICITATION_COMPLETE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connections;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.relay.BaseDownstream;
import dev.toolgate.endpoint.relay.PageVisits;
import dev.toolgate.endpoint.relay.RequestOrigin;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Resume;
import dev.toolgate.protocol.Rpc;
import io.modelcontextprotocol.spec.McpSchema.ElicitUrlRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A session's request in flight. Where a stateless server wants input, the client is asked in the
 * way that it knows, and the request is repeated for it.
 */
final class SessionCall extends BaseDownstream {
  private static final int MOST_ROUNDS = 100;
  private static final int POLL_MILLIS = 250;

  private final McpExchange exchange;
  private final ClientSession session;
  private final PageVisits visits;
  private final SessionStreams streams;
  private final PendingQuestions questions;
  private final RequestOrigin origin;
  private final String method;
  private final ObjectNode payload;
  private final CompletableFuture<@Nullable Reply> outcome = new CompletableFuture<>();
  private final Queue<String> ownPageIds = new ConcurrentLinkedQueue<>();
  private int rounds;

  SessionCall(
      McpExchange exchange,
      ClientSession session,
      PageVisits visits,
      SessionStreams streams,
      PendingQuestions questions,
      RequestOrigin origin,
      String method,
      ObjectNode payload) {
    super(session.capabilities(), session.logLevel(), exchange);
    this.exchange = exchange;
    this.session = session;
    this.visits = visits;
    this.streams = streams;
    this.questions = questions;
    this.origin = origin;
    this.method = method;
    this.payload = payload;
  }

  /** Completes with null if the client cancels, since it then wants no response. */
  CompletableFuture<@Nullable Reply> run() {
    onCancel(() -> outcome.complete(null));
    send(null);
    return outcome;
  }

  /**
   * Cancels the call if its connection was revoked, but only after the client has been told why.
   */
  void cancelIfRevoked(Connections connections) {
    if (connections.byIdentity(origin.connection().identity()) == null) {
      exchange.whenOver(this::cancel);
    }
  }

  /**
   * In the revisions with sessions a disconnect does not cancel a running call, but it keeps a
   * waiting call from being forwarded.
   */
  @Override
  public boolean cancelled() {
    return super.cancelled() || exchange.gone();
  }

  @Override
  public void notify(String method, ObjectNode params) {
    String level = logLevel();
    if (level == null
        || !method.equals(METHOD_NOTIFICATION_MESSAGE)
        || Protocol.reaches(params, level)) {
      exchange.offer(Rpc.notification(method, params));
    }
  }

  @Override
  public Consumer<String> pageListener() {
    return streams.pageListener(session.id());
  }

  @Override
  public Mono<Reply> ask(String method, ObjectNode params) {
    return Mono.defer(() -> askNow(method, params));
  }

  private Mono<Reply> askNow(String method, ObjectNode params) {
    Reply.Failure objection = objection(method, params);
    if (objection != null) {
      return unsupported(objection);
    }
    if (cancelled() || outcome.isDone() || !exchange.acceptsStream()) {
      return cannotAsk("The client has no stream on which it can be asked");
    }
    CompletableFuture<Reply> answer =
        questions.ask(
            exchange,
            session.id(),
            method,
            SessionForms.question(session.revision(), method, withPageId(params)));
    var unused =
        outcome.whenComplete(
            (reply, error) -> answer.complete(Reply.failure(INTERNAL_ERROR, "The call is over")));
    return Mono.fromFuture(answer);
  }

  private void send(@Nullable Resume resume) {
    // A cancelled call is answered at once, but is in memory until the gate is done with it.
    Runnable letGo = exchange.hold();
    var unused =
        visits
            .handle(resume, input -> origin.request(method, payload, input, this))
            .doFinally(signal -> letGo.run())
            .toFuture()
            .whenComplete(
                (reply, error) -> {
                  if (error != null) {
                    outcome.completeExceptionally(error);
                  } else if (super.cancelled()) {
                    outcome.complete(null);
                  } else if (reply instanceof Reply.InputNeeded needed) {
                    gather(needed);
                  } else {
                    closePages();
                    outcome.complete(SessionForms.of(session.revision(), method, reply));
                  }
                });
  }

  private void gather(Reply.InputNeeded needed) {
    if (++rounds > MOST_ROUNDS) {
      outcome.complete(
          Reply.failure(
              INTERNAL_ERROR, "The server still wanted input after " + MOST_ROUNDS + " rounds"));
      return;
    }
    for (JsonNode request : needed.requests()) {
      Reply objection = objection(request.path("method").asText(), paramsOf(request));
      if (objection != null) {
        outcome.complete(objection);
        return;
      }
    }
    Map<String, CompletableFuture<Reply>> answers = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> request : needed.requests().properties()) {
      JsonNode question = request.getValue();
      answers.put(
          request.getKey(), ask(question.path("method").asText(), paramsOf(question)).toFuture());
    }
    var unused =
        CompletableFuture.allOf(answers.values().toArray(CompletableFuture[]::new))
            .thenRunAsync(
                () -> resume(needed, answers),
                answers.isEmpty()
                    ? CompletableFuture.delayedExecutor(
                        POLL_MILLIS, TimeUnit.MILLISECONDS, executor())
                    : executor());
  }

  private void resume(Reply.InputNeeded needed, Map<String, CompletableFuture<Reply>> answers) {
    ObjectNode responses = Json.object();
    for (Map.Entry<String, CompletableFuture<Reply>> answer : answers.entrySet()) {
      Reply reply = answer.getValue().join();
      if (!(reply instanceof Reply.Result given)) {
        outcome.complete(reply); // A stateless server has no way to be told of an error.
        return;
      }
      responses.set(answer.getKey(), given.result());
    }
    send(new Resume(answers.isEmpty() ? null : responses, needed.state()));
  }

  private static ObjectNode paramsOf(JsonNode request) {
    return Json.objectOrEmpty(request.get("params"));
  }

  /** 2025-11-25 requires an id of an elicitation by URL, which later revisions dropped. */
  private ObjectNode withPageId(ObjectNode params) {
    if (!params.path("mode").asText().equals(ElicitUrlRequest.MODE)
        || params.has("elicitationId")) {
      return params;
    }
    String id = Hashes.randomId(16);
    ownPageIds.add(id);
    return Json.shallowCopy(params).put("elicitationId", id);
  }

  /**
   * A stateless server reports no page completed, and a client may show one as open until it is.
   */
  private void closePages() {
    for (String id : ownPageIds) {
      notify(METHOD_NOTIFICATION_ELICITATION_COMPLETE, Json.object().put("elicitationId", id));
    }
  }
}
