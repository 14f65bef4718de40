package dev.toolgate.upstream.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.link.Inbox;
import dev.toolgate.upstream.link.OutgoingMessage;
import dev.toolgate.upstream.link.TransportEnding;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Sorts what a server sends into answers, requests and notifications. */
record MessageDispatcher(
    PendingRequests calls,
    RelayedFeatures relay,
    ServerMessages serverMessages,
    CompletableFuture<TransportEnding> ending,
    BooleanSupplier stateless)
    implements Inbox {
  @Override
  public void received(JsonNode message, @Nullable OutgoingMessage cause) {
    if (message.isArray()) { // Revision 2025-03-26 has batches.
      message.forEach(part -> dispatch(part, cause));
    } else {
      dispatch(message, cause);
    }
  }

  private void dispatch(JsonNode message, @Nullable OutgoingMessage cause) {
    if (cause == null && !message.has("jsonrpc")) {
      return; // A line of a structured log may have an id, an error or a method too.
    }
    String method = message.path("method").textValue();
    if (method == null) {
      if (message.has("result") || message.has("error")) {
        answer(message, cause);
      }
      return;
    }
    ObjectNode params = Json.objectOrEmpty(message.get("params"));
    if (message.hasNonNull("id")) {
      serverMessages.request(message.get("id"), method, params, cause);
    } else {
      serverMessages.notification(method, params, cause);
    }
  }

  private void answer(JsonNode message, @Nullable OutgoingMessage cause) {
    // An answer to an unreadable request has no id, so the stream that it came on identifies the
    // request.
    long id = message.hasNonNull("id") || cause == null ? message.path("id").asLong() : cause.id();
    PendingRequest call = calls.get(id);
    if (call == null) {
      calls.answeredLate(id);
    } else {
      call.message().answer(outcome(call.method(), message));
    }
  }

  private Outcome outcome(String method, JsonNode message) {
    if (message.get("error") instanceof ObjectNode error) {
      if (stateless.getAsBoolean() && StatelessEnvelope.rejectsEnvelope(error)) {
        String reason =
            "the server refused the request's form: "
                + Visible.shortened(error.path("message").asText(), 200);
        // The server's revision or tools have changed, so the session is ended and the next one
        // reads them again.
        ended(new TransportEnding(TransportEnding.Kind.UNREACHABLE, reason));
        return new Outcome.NotSent(reason);
      }
      return new Outcome.Answered(new Reply.Failure(error));
    }
    if (!(message.get("result") instanceof ObjectNode result)) {
      return new Outcome.Unknown("the server's answer holds neither a result nor an error");
    }
    // An older server's result must not pass for a request for input, which would bypass the check
    // of what may be relayed.
    return new Outcome.Answered(
        stateless.getAsBoolean()
            ? StatelessEnvelope.reply(method, result, relay)
            : new Reply.Result(result.without("resultType")));
  }

  @Override
  public void unreadable(long id, Outcome outcome) {
    PendingRequest call = calls.get(id);
    if (call != null) {
      call.message().answer(outcome);
    }
  }

  @Override
  public void ended(TransportEnding why) {
    ending.complete(why);
    if (why.kind() == TransportEnding.Kind.LOST) {
      String first =
          ending.join().kind() == TransportEnding.Kind.LOST ? ending.join().reason() : why.reason();

      calls.all().forEach(call -> call.message().fail(first, why.error()));
    }
  }
}
