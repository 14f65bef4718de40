package dev.toolgate.approval;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.audit.Event;
import dev.toolgate.audit.Redactor;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The gate's side of approvals: finding, opening and using up a call's request. All of it blocks.
 */
@Singleton
public final class Requests {
  private static final int MOST_OF_A_CONNECTION = 20;
  private static final int MOST_OF_A_CHANNEL = 5;

  private final Database database;
  private final ApprovalTable table;
  private final Lifecycle lifecycle;
  private final Allowances allowances;
  private final Redactor redactor;
  private final Clock clock;

  /** What came of asking. */
  public sealed interface Opened {
    /** The new request, or the one that the same call already has. */
    record Held(Approval approval) implements Opened {}

    /** Too many are pending, the first of which expires after {@code soonest}. */
    record Full(int limit, Duration soonest) implements Opened {}
  }

  Requests(
      Database database,
      ApprovalTable table,
      Lifecycle lifecycle,
      Allowances allowances,
      Redactor redactor,
      Clock clock) {
    this.database = database;
    this.table = table;
    this.lifecycle = lifecycle;
    this.allowances = allowances;
    this.redactor = redactor;
    this.clock = clock;
  }

  /** This very call's pending, approved or denied request, if it has one that still holds. */
  public @Nullable Approval live(Approval.Subject call, Grounds grounds) {
    Approval stored =
        database.<@Nullable Approval>read(
            handle -> table.live(handle, call.digest(), clock.instant()));
    if (stored == null || !stored.open()) {
      return stored;
    }
    Approval current = lifecycle.current(stored);
    boolean same =
        stored.grounds().equals(grounds)
            && stored.subject().basis().server().equals(call.basis().server())
            && stored.subject().definition().equals(call.definition())
            && stored.requester().equals(call.requester());
    if (current.open() && same) {
      return stored;
    }
    lifecycle.expire(
        stored,
        current.open()
            ? "The call no longer means what it did: its paths, its tool or its requester have changed."
            : current.note());
    return null;
  }

  /** Ends this very call's open request, if it has one, since the call has now been denied. */
  public void overrule(String digest, String reason) {
    Approval stored =
        database.<@Nullable Approval>read(handle -> table.live(handle, digest, clock.instant()));
    if (stored != null && stored.open()) {
      lifecycle.expire(
          stored, "The call was denied when it was repeated. " + redactor.mask(reason));
    }
  }

  /** Opens a request. The context goes into its audit record. */
  public Opened open(Approval draft, ObjectNode context) {
    Opened early = instead(draft);
    if (early != null) {
      return early;
    }
    Consumer<Handle> request = lifecycle.request(draft, context);
    return database.<Opened>write(
        handle -> {
          Opened late = instead(draft);
          if (late != null) {
            return late;
          }
          request.accept(handle);
          return new Opened.Held(draft);
        });
  }

  /** What stands in the way of a new request, if anything does. */
  private @Nullable Opened instead(Approval draft) {
    Approval joined = live(draft.subject(), draft.grounds());
    if (joined != null) {
      return new Opened.Held(joined);
    }
    Instant now = clock.instant();
    String channel = draft.channel();
    int limit = channel == null ? MOST_OF_A_CONNECTION : MOST_OF_A_CHANNEL;
    List<Long> pending =
        database.<List<Long>>read(
            handle ->
                table.pendingUntil(
                    handle,
                    channel != null,
                    requireNonNullElse(channel, draft.subject().identity()),
                    now));
    return pending.size() < limit
        ? null
        : new Opened.Full(limit, Duration.ofMillis(pending.get(0) - now.toEpochMilli()));
  }

  /**
   * Uses an approval up and records the forwarding, both or neither. Of any number of callers, on
   * any replicas, one gets true.
   *
   * @param session the MCP session in which the call was repeated
   */
  public boolean use(Approval approved, @Nullable String session, Event forwarded) {
    return database.write(
        handle -> {
          boolean won =
              lifecycle.current(approved).status() == Status.APPROVED
                  && lifecycle.move(handle, Status.APPROVED, at(approved, Status.USED), forwarded);
          if (won) {
            allowances.follow(handle, approved, session);
          }
          return won;
        });
  }

  /** Gives back an approval whose call was certainly not sent. */
  public void restore(Approval approved, Event finished) {
    database.update(
        handle -> {
          // A repeat meanwhile may have opened another request, which would hide this one.
          Approval newer = table.live(handle, approved.subject().digest(), clock.instant());
          if (newer != null && newer.status() == Status.PENDING) {
            lifecycle.expire(newer, "An earlier approval of the same call still stands.");
          }
          lifecycle.move(handle, Status.USED, approved, finished);
        });
  }

  private static Approval at(Approval approval, Status status) {
    return approval.with(
        status, approval.expiresAt(), approval.approvedBy(), approval.decidedBy(), null);
  }
}
