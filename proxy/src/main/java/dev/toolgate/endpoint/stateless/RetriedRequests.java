package dev.toolgate.endpoint.stateless;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.endpoint.relay.ReplicaMailbox;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.store.Scheduler;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The retries that this process has received for parked calls. Each is passed to the {@link
 * SuspendedCalls} that holds its call, here or on another replica, which answers through the
 * mailbox.
 */
@Singleton
final class RetriedRequests {
  /**
   * The subject of letters to a retry. One holds a notification or a response, or else only shows
   * that the sender is alive.
   */
  static final String NEWS = "news";

  static final Duration BEAT = Duration.ofSeconds(5);
  private static final int SILENT_BEATS = 4;

  private record Retry(HttpRoundTrip roundTrip, AtomicInteger silentBeats) {}

  private final Map<String, Retry> waiting = new ConcurrentHashMap<>();
  private final ReplicaMailbox mailbox;

  RetriedRequests(ReplicaMailbox mailbox, Scheduler scheduler) {
    this.mailbox = mailbox;
    mailbox.read(NEWS, this::hear);
    scheduler.every(BEAT, "look after retried calls", this::giveUpOnTheSilent);
  }

  void pass(HttpRoundTrip roundTrip, SuspendedCalls.Place place, ObjectNode responses) {
    String ticket = Hashes.randomId(16);
    waiting.put(ticket, new Retry(roundTrip, new AtomicInteger()));
    ObjectNode letter =
        Json.object()
            .put("ticket", ticket)
            .put("from", mailbox.address())
            .put("place", place.id())
            .set("responses", responses);
    mailbox.post(
        place.address(),
        SuspendedCalls.RESUME,
        letter,
        () -> finish(ticket, SuspendedCalls.spent()));
    roundTrip.onCancel(
        () -> {
          waiting.remove(ticket);

          mailbox.post(
              place.address(), SuspendedCalls.ABANDON, Json.object().put("ticket", ticket));
        });
  }

  private void hear(ObjectNode letter) {
    String ticket = letter.path("ticket").asText();
    Retry retry = waiting.get(ticket);
    if (retry == null) {
      return;
    }
    retry.silentBeats().set(0);
    if (letter.has("method")) {
      retry.roundTrip().notify(letter.path("method").asText(), letter.withObjectProperty("params"));
    } else if (letter.has("id")) {
      finish(ticket, Rpc.reply(letter));
    }
  }

  /**
   * Gives up the retries whose replica has stopped sending signs of life, since it must have died.
   */
  private void giveUpOnTheSilent() {
    waiting.forEach(
        (ticket, retry) -> {
          if (retry.silentBeats().incrementAndGet() > SILENT_BEATS) {
            finish(ticket, SuspendedCalls.spent());
          }
        });
  }

  private void finish(String ticket, Reply reply) {
    Retry retry = waiting.remove(ticket);
    if (retry != null) {
      retry.roundTrip().finish(reply);
    }
  }
}
