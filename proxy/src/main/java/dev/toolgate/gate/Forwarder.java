package dev.toolgate.gate;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Requests;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.telemetry.Metrics;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits a passed request's audit record, then sends it, once, and accounts for the outcome. */
@Singleton
final class Forwarder {
  private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);

  private final Metrics metrics;
  private final Upstreams upstreams;
  private final Connections connections;
  private final Requests requests;
  private final Continuations continuations;
  private final Screening screening;
  private final Audit audit;
  private final Database database;
  private final Settings settings;
  private final String run = Hashes.randomId(4) + "-";
  private final AtomicLong calls = new AtomicLong();

  Forwarder(
      Upstreams upstreams,
      Connections connections,
      Requests requests,
      Continuations continuations,
      Screening screening,
      Audit audit,
      Database database,
      Settings settings,
      Metrics metrics) {
    this.metrics = metrics;
    this.upstreams = upstreams;
    this.connections = connections;
    this.requests = requests;
    this.continuations = continuations;
    this.screening = screening;
    this.audit = audit;
    this.database = database;
    this.settings = settings;
  }

  /**
   * The future fails only if nothing was sent.
   *
   * @param lost answers if another caller has just used the approval or the state up
   */
  CompletableFuture<Reply> forward(Passed passed, Supplier<CompletableFuture<Reply>> lost) {
    if (!database.shared()) {
      return commitAndSend(passed, lost);
    }
    // Another replica's signal of a revocation may still be on its way.
    return database
        .async(settings::reload)
        .toFuture()
        .thenComposeAsync(
            config -> commitAndSend(passed, lost), passed.attempt().request().client().executor());
  }

  private CompletableFuture<Reply> commitAndSend(
      Passed passed, Supplier<CompletableFuture<Reply>> lost) {
    Request request = passed.attempt().request();
    String obstacle = obstacle(passed);
    if (obstacle != null) {
      metrics.verdict("forward", "not_sent");
      return completedFuture(Refusal.unavailable(obstacle).to(request));
    }
    String id = run + calls.incrementAndGet();
    return commit(passed, id)
        .thenComposeAsync(won -> won ? send(passed, id) : lost.get(), request.client().executor());
  }

  private CompletableFuture<Boolean> commit(Passed passed, String id) {
    Approval approval = passed.approval();
    Continuations.Ticket ticket = passed.continues();
    Event forwarded =
        passed.attempt().event(Event.Type.CALL_FORWARDED, passed.grounds().put("call", id));
    if (approval != null) {
      passed
          .grounds()
          .put("approval", approval.id())
          .set("approvedBy", Json.array(approval.approvedBy()));
      return database.async(() -> requests.use(approval, forwarded)).toFuture();
    }
    if (ticket != null) {
      passed.grounds().put("continues", ticket.id());
      return database.async(() -> continuations.use(ticket, forwarded)).toFuture();
    }
    return audit
        .record(forwarded, passed.attempt().request().client().executor())
        .toFuture()
        .thenApply(committed -> true);
  }

  /**
   * Looked at again after every wait, since a revocation or a cancellation may have come meanwhile.
   */
  private @Nullable String obstacle(Passed passed) {
    Connection judged = passed.attempt().connection();
    Connection now = connections.byIdentity(judged.identity());
    if (now == null || !now.digest().equals(judged.digest())) {
      return "the connection or its policy changed while the call was being checked";
    }
    Tool tool = passed.tool();
    if (tool != null && changed(tool, upstreams.catalog().tool(tool.fullName()))) {
      return "the tool or its server's entry changed while the call was being checked";
    }
    if (passed.attempt().request().client().cancelled()) {
      return "the client cancelled it";
    }
    return upstreams.ready(passed.server())
        ? null
        : "the server "
            + passed.server()
            + " is not running; an admin can see why with `toolgate servers`";
  }

  private static boolean changed(Tool judged, @Nullable Tool now) {
    return now == null
        || now.withheld()
        || now.confined() != judged.confined()
        || !now.digest().equals(judged.digest())
        || !now.server().digest().equals(judged.server().digest());
  }

  private CompletableFuture<Reply> send(Passed passed, String id) {
    Request request = passed.attempt().request();
    long start = System.nanoTime();
    String obstacle = obstacle(passed);
    CompletableFuture<Outcome> outcome =
        obstacle == null
            ? upstreams.forward(passed, request.client()).toFuture()
            : completedFuture(new Outcome.NotSent(obstacle));
    return outcome
        .thenCompose(
            end -> {
              long nanos = System.nanoTime() - start;
              metrics.answered(passed.server(), nanos);
              return settle(
                  passed, end, Json.object().put("call", id).put("ms", nanos / 1_000_000));
            })
        .exceptionally(
            error -> {
              LOG.warn(
                  "The result of {} could not be passed on: {}",
                  passed.attempt().label(),
                  Threads.reason(error));
              return Refusal.unknown("Toolgate could not pass the answer on").to(request);
            });
  }

  private CompletableFuture<Reply> settle(Passed passed, Outcome outcome, ObjectNode detail) {
    Request request = passed.attempt().request();
    if (outcome instanceof Outcome.Answered answered) {
      audit.note(finished(passed, detail, word(answered.reply()), null));
      Reply reply = screening.screen(passed, answered.reply());
      return reply instanceof Reply.InputNeeded needed
          ? database
              .<Reply>async(() -> continuations.seal(needed, passed.binding().get()))
              .toFuture()
          : completedFuture(reply);
    }
    if (outcome instanceof Outcome.NotSent notSent) {
      Reply reply = Refusal.unavailable(notSent.reason()).to(request);
      return giveBack(passed, finished(passed, detail, "not_sent", notSent.reason()))
          .handle((done, error) -> reply);
    }
    if (outcome instanceof Outcome.TooLarge large) {
      audit.note(finished(passed, detail, "too_large", large.reason()));
      return completedFuture(Refusal.withheld("limit", large.reason()).to(request));
    }
    String reason = ((Outcome.Unknown) outcome).reason();
    audit.note(finished(passed, detail, "unknown", reason));
    return completedFuture(Refusal.unknown(reason).to(request));
  }

  private CompletableFuture<Boolean> giveBack(Passed passed, Event finished) {
    return database
        .async(
            () -> {
              if (passed.approval() != null) {
                requests.restore(passed.approval(), finished);
              } else {
                audit.note(finished);
              }
              if (passed.continues() != null) {
                continuations.restore(passed.continues());
              }
              return true;
            })
        .toFuture();
  }

  private Event finished(
      Passed passed, ObjectNode detail, String outcome, @Nullable String reason) {
    metrics.verdict("forward", outcome);
    detail.put("outcome", outcome);
    return passed
        .attempt()
        .sequel(Event.Type.CALL_FINISHED, reason == null ? detail : detail.put("reason", reason));
  }

  private static String word(Reply reply) {
    if (reply instanceof Reply.Result answer) {
      return answer.result().path("isError").booleanValue() ? "error" : "ok";
    }
    return reply instanceof Reply.Failure ? "error" : "input_needed";
  }
}
