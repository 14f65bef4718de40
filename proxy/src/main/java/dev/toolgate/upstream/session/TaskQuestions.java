package dev.toolgate.upstream.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.Reply;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts the questions of a stateless server's task to its client, each once however often it is
 * listed.
 */
final class TaskQuestions {
  private static final int MOST = 100;

  private final Downstream client;
  private final RelayedFeatures relay;
  private final Runnable whenAnswered;
  private final Map<String, CompletableFuture<Reply>> asked = new ConcurrentHashMap<>();
  private final Map<String, ObjectNode> unsent = new ConcurrentHashMap<>();
  private volatile Reply.@Nullable Failure failure;

  TaskQuestions(Downstream client, RelayedFeatures relay, Runnable whenAnswered) {
    this.client = client;
    this.relay = relay;
    this.whenAnswered = whenAnswered;
  }

  /** Takes all that the task waits for. A question that is no longer among it is withdrawn. */
  void ask(JsonNode requests) {
    asked.forEach(
        (key, question) -> {
          if (!requests.has(key)) {
            question.cancel(false);
          }
        });
    for (Map.Entry<String, JsonNode> request : requests.properties()) {
      if (failure == null && !asked.containsKey(request.getKey())) {
        ask(request.getKey(), request.getValue());
      }
    }
  }

  private void ask(String key, JsonNode request) {
    String method = request.path("method").asText();
    String refusal =
        asked.size() >= MOST ? "it has asked " + MOST + " questions" : relay.refusal(method);
    if (refusal != null) {
      fail(refusal);
      return;
    }
    ObjectNode params = Json.objectOrEmpty(request.get("params"));
    CompletableFuture<Reply> question = client.ask(method, params).toFuture();
    asked.put(key, question);
    var unused =
        question.thenAccept(
            reply -> {
              if (reply instanceof Reply.Failure refused) {
                fail(refused.error().path("message").asText());
              } else if (reply instanceof Reply.Result answer) {
                unsent.put(key, answer.result());
                whenAnswered.run();
              }
            });
  }

  private void fail(String why) {
    failure = StatelessEnvelope.lacksInput(why);
    whenAnswered.run();
  }

  /** Why a question got no answer, which a stateless server has no way to be told. */
  Reply.@Nullable Failure failure() {
    return failure;
  }

  /** The answers that the server has yet to acknowledge, by key. */
  ObjectNode unsent() {
    return Json.object().setAll(unsent);
  }

  void sent(ObjectNode answers) {
    answers.fieldNames().forEachRemaining(unsent::remove);
  }

  void withdraw() {
    asked.values().forEach(question -> question.cancel(false));
  }
}
