package dev.toolgate.endpoint.stateless;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_PARAMS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.endpoint.relay.ReplicaMailbox;
import dev.toolgate.endpoint.relay.RequestOrigin;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Sealer;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait in this process for a stateless client's input. The state that the client
 * holds is sealed for its connection and that very call, and names a place here, which it opens
 * once. {@link RetriedRequests} is the other end.
 */
@Singleton
final class SuspendedCalls {
  static final String RESUME = "resume";
  static final String ABANDON = "abandon";
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final String PREFIX = "parked.";
  private static final int MOST_PER_CONNECTION = 100;

  /** The process that holds a call, and the call's place there. */
  record Place(String address, String id) {}

  private record Parked(StatelessCall call, long until) {}

  private final Map<String, Parked> parked = new ConcurrentHashMap<>();
  private final Map<String, Integer> countByConnection = new ConcurrentHashMap<>();
  private final Map<String, PostedRoundTrip> resumed = new ConcurrentHashMap<>();
  private final ReplicaMailbox mailbox;
  private final Sealer sealer;
  private final Clock clock;

  SuspendedCalls(ReplicaMailbox mailbox, Sealer sealer, Scheduler scheduler, Clock clock) {
    this.mailbox = mailbox;
    this.sealer = sealer;
    this.clock = clock;
    mailbox.read(RESUME, this::resume);
    mailbox.read(ABANDON, this::abandon);
    scheduler.every(
        RetriedRequests.BEAT,
        "look after calls that wait for input",
        () -> {
          expire();
          resumed.values().forEach(retry -> post(retry.from, retry.ticket, Json.object()));
        });
  }

  /** Whether this class issued the state, and not the gate. */
  static boolean issued(String state) {
    return state.startsWith(PREFIX);
  }

  static String fingerprint(RequestOrigin origin, String method, ObjectNode payload) {
    return Json.digest(
        Json.array()
            .add(origin.connection().identity())
            .add(origin.sender())
            .add(method)
            .add(payload.get("name"))
            .add(payload.get("uri"))
            .add(payload.path("arguments").isEmpty() ? null : payload.get("arguments")));
  }

  static Reply spent() {
    return Reply.failure(
        INVALID_PARAMS,
        "The requestState was used already, has expired, or its call was lost in a restart."
            + " The call had been sent, and its outcome is unknown");
  }

  /** Returns what to answer the client. */
  Reply park(StatelessCall call, ObjectNode requests) {
    if (countByConnection.merge(call.connection(), 1, Integer::sum) > MOST_PER_CONNECTION) {
      uncount(call);
      call.cancel();
      return Reply.failure(
          INTERNAL_ERROR,
          "The server wants input, but the connection is at its limit of %d calls that wait for some. The call was cancelled"
              .formatted(MOST_PER_CONNECTION));
    }
    String id = Hashes.randomId(16);
    parked.put(id, new Parked(call, clock.millis() + PATIENCE.toMillis()));
    String state = sealer.seal(PREFIX + call.fingerprint(), mailbox.address() + " " + id);
    return StatelessForms.inputRequired(requests, PREFIX + state, Json.object());
  }

  /** Null if the state was not issued for the call with this fingerprint. */
  @Nullable Place locate(String state, String fingerprint) {
    String text = sealer.open(PREFIX + fingerprint, state.substring(PREFIX.length()));
    if (text == null) {
      return null;
    }
    String[] addressAndId = text.split(" ", 2);
    return new Place(addressAndId[0], addressAndId[1]);
  }

  private void uncount(StatelessCall call) {
    countByConnection.computeIfPresent(
        call.connection(), (connection, count) -> count > 1 ? count - 1 : null);
  }

  /**
   * Empties a place. Null if no call was there, or if it had waited too long and is now cancelled.
   */
  private @Nullable StatelessCall take(String id) {
    Parked waiting = parked.remove(id);
    if (waiting == null) {
      return null;
    }
    uncount(waiting.call());
    if (waiting.until() < clock.millis()) {
      waiting.call().cancel();
      return null;
    }
    return waiting.call();
  }

  private void expire() {
    long now = clock.millis();
    parked.forEach(
        (id, waiting) -> {
          if (waiting.until() < now && parked.remove(id, waiting)) {
            uncount(waiting.call());
            waiting.call().cancel();
          }
        });
  }

  private void resume(ObjectNode letter) {
    String from = letter.path("from").asText();
    String ticket = letter.path("ticket").asText();
    StatelessCall call = take(letter.path("place").asText());
    if (call == null) {
      post(from, ticket, Rpc.response(null, spent()));
      return;
    }
    PostedRoundTrip retry = new PostedRoundTrip(call, from, ticket);
    resumed.put(ticket, retry);
    call.resume(retry, letter.withObjectProperty("responses"));
  }

  private void abandon(ObjectNode letter) {
    PostedRoundTrip retry = resumed.remove(letter.path("ticket").asText());
    if (retry != null) {
      retry.call.cancel();
    }
  }

  private void post(String to, String ticket, ObjectNode news) {
    mailbox.post(to, RetriedRequests.NEWS, news.put("ticket", ticket));
  }

  /** A retry that is answered through the mailbox, at the replica that received it. */
  private final class PostedRoundTrip implements RoundTrip {
    private final StatelessCall call;
    private final String from;
    private final String ticket;

    PostedRoundTrip(StatelessCall call, String from, String ticket) {
      this.call = call;
      this.from = from;
      this.ticket = ticket;
    }

    @Override
    public void notify(String method, ObjectNode params) {
      post(from, ticket, Rpc.notification(method, params));
    }

    @Override
    public void finish(Reply reply) {
      resumed.remove(ticket);
      post(from, ticket, Rpc.response(null, reply));
    }
  }
}
