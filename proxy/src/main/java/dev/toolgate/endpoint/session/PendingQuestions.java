package dev.toolgate.endpoint.session;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_CANCELLED;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.relay.ReplicaMailbox;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import io.modelcontextprotocol.modern.McpSchema.CancelledNotificationParams;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Servers' requests that sessions' clients have yet to answer. A request's id names the process
 * that waits, so that any replica can pass the answer on.
 */
@Singleton
final class PendingQuestions {
  private static final String ANSWER = "answer";
  private static final Pattern ID = Pattern.compile("([0-9a-f]{16})-\\d{1,19}");
  private static final int MINUTES = 10;

  private record Key(String session, String id) {}

  private final Map<Key, CompletableFuture<Reply>> open = new ConcurrentHashMap<>();
  private final AtomicLong count = new AtomicLong();
  private final ReplicaMailbox mailbox;

  PendingQuestions(ReplicaMailbox mailbox) {
    this.mailbox = mailbox;
    mailbox.read(ANSWER, this::answered);
  }

  /** Completing or cancelling the future withdraws the request. */
  CompletableFuture<Reply> ask(
      McpExchange stream, String session, String method, ObjectNode params) {
    Key key = new Key(session, mailbox.address() + "-" + count.incrementAndGet());
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    open.put(key, answer);
    stream.send(Rpc.request(key.id(), method, params));
    Reply late =
        Reply.failure(INTERNAL_ERROR, "The client gave no answer in " + MINUTES + " minutes");
    var unused =
        answer
            .completeOnTimeout(late, MINUTES, TimeUnit.MINUTES)
            .whenComplete(
                (reply, error) -> {
                  if (open.remove(key) != null) {
                    var withdrawn = new CancelledNotificationParams(key.id(), null);
                    stream.send(Rpc.notification(METHOD_NOTIFICATION_CANCELLED, withdrawn));
                  }
                });
    return answer;
  }

  /** An answer that nothing waits for, or that comes from another session, is dropped. */
  void answer(String session, ClientMessage.Answer answer) {
    Matcher id = ID.matcher(answer.id().asText());
    if (id.matches()) {
      ObjectNode letter = Rpc.response(answer.id(), answer.reply()).put("session", session);
      mailbox.post(id.group(1), ANSWER, letter);
    }
  }

  private void answered(ObjectNode letter) {
    CompletableFuture<Reply> waiting =
        open.remove(new Key(letter.path("session").asText(), letter.path("id").asText()));
    if (waiting != null) {
      waiting.complete(Rpc.reply(letter));
    }
  }
}
