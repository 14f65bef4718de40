package dev.toolgate.endpoint.stateless;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.endpoint.relay.Mailbox;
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
 * Parking} that holds its call, here or on another replica, which answers through the mailbox.
 */
@Singleton
final class Retries {
  /** A notification or a response for a retry; with neither, a sign of life. */
  static final String NEWS = "news";

  static final Duration BEAT = Duration.ofSeconds(5);
  private static final int SILENT_BEATS = 4;

  private record Retry(HttpRoundTrip leg, AtomicInteger silentBeats) {}

  private final Map<String, Retry> waiting = new ConcurrentHashMap<>();
  private final Mailbox mailbox;

  Retries(Mailbox mailbox, Scheduler chores) {
    this.mailbox = mailbox;
    mailbox.read(NEWS, this::hear);
    chores.every(BEAT, "look after retried calls", this::giveUpOnTheSilent);
  }

  void pass(HttpRoundTrip leg, SuspendedCalls.Place place, ObjectNode responses) {
    String ticket = Hashes.randomId(16);
    waiting.put(ticket, new Retry(leg, new AtomicInteger()));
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
    leg.onCancel(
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
      retry.leg().notify(letter.path("method").asText(), letter.withObjectProperty("params"));
    } else if (letter.has("id")) {
      finish(ticket, Rpc.reply(letter));
    }
  }

  /** The replica that held the call has died. */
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
      retry.leg().finish(reply);
    }
  }
}
