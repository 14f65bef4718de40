package dev.toolgate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.access.People;
import dev.toolgate.actor.Actor;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Signals;
import dev.toolgate.upstream.Placements;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import io.micronaut.context.BeanProvider;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads requests as they stand now, and makes each change with its audit record and notices. */
@Singleton
final class Lifecycle {
  /** The signal that follows each change, with the request's id. */
  static final String TOPIC = "approval";

  private final Cache<String, Boolean> rejudged =
      Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();
  private final Database database;
  private final ApprovalTable table;
  private final Audit audit;
  private final Signals signals;
  private final Settings settings;
  private final Connections connections;
  private final People people;
  private final Upstreams upstreams;
  private final CallHistory history;
  private final Placements placements;
  private final Clock clock;
  private final BeanProvider<ApprovalListener> listeners;

  Lifecycle(
      Database database,
      ApprovalTable table,
      Audit audit,
      Signals signals,
      Settings settings,
      Connections connections,
      People people,
      Upstreams upstreams,
      CallHistory history,
      Placements placements,
      Clock clock,
      BeanProvider<ApprovalListener> listeners) {
    this.database = database;
    this.table = table;
    this.audit = audit;
    this.signals = signals;
    this.settings = settings;
    this.connections = connections;
    this.people = people;
    this.upstreams = upstreams;
    this.placements = placements;
    this.history = history;
    this.clock = clock;
    this.listeners = listeners;
  }

  @Nullable Approval find(Handle handle, String id) {
    Approval stored = table.find(handle, id);
    return stored == null ? null : current(stored);
  }

  /** The same without its details. */
  @Nullable Approval head(Handle handle, String id) {
    return table.head(handle, id).stream().map(this::current).findFirst().orElse(null);
  }

  /** A head, in the state in which it was read, with its details. */
  Approval whole(Handle handle, Approval head) {
    Approval stored = table.find(handle, head.id());
    if (stored == null) {
      throw Problem.notFound("Request " + head.id() + " has been removed.");
    }
    return head.with(stored.details());
  }

  /** The request, expired if it is out of time or void, whether or not that has been stored yet. */
  Approval current(Approval stored) {
    if (!stored.open()) {
      return stored;
    }
    if (!stored.expiresAt().isAfter(clock.instant())) {
      return stored.expired(null);
    }
    String flaw = flaw(stored);
    return flaw == null ? stored : stored.expired(flaw);
  }

  Eligibility eligibility() {
    return new Eligibility(people.rights());
  }

  /** Those of a request's approvers who still may be. */
  List<String> validVotes(Approval approval) {
    return approval.approvedBy().stream()
        .filter(
            name -> {
              Actor voter = people.find(name);
              return voter != null && eligibility().mayApprove(voter, approval);
            })
        .toList();
  }

  private @Nullable String flaw(Approval approval) {
    Connection connection = connections.byIdentity(approval.subject().identity());
    ServerConfig server = settings.current().servers().get(approval.server());
    if (connection == null
        || connection.suspended() != null
        || people.find(approval.requester()) == null) {
      return "Its connection has ended.";
    }
    Approval.Basis basis = approval.subject().basis();
    // A built-in tool has no entry or definition. Its repeat is judged anew, and must have the same
    // grounds.
    if (approval.builtIn()) {
      return lostVotes(approval);
    }
    if (server == null || !server.digest().equals(basis.server())) {
      return "The server's entry has changed.";
    }
    // While its server starts, a tool is not known, which is no change.
    Tool tool = upstreams.catalog().tool(approval.tool());
    if (tool != null && !tool.digest().equals(approval.subject().definition())) {
      return "The tool's definition has changed.";
    }
    if (tool != null
        && !Approval.Basis.of(connection.policy(), server).equals(basis)
        && !hasSameGrounds(approval, connection, tool)) {
      return "The policy has changed in a way that bears on this call.";
    }
    return lostVotes(approval);
  }

  private @Nullable String lostVotes(Approval approval) {
    boolean carried =
        approval.status() != Status.APPROVED
            || eligibility().carries(approval.approvedBy(), approval);
    return carried ? null : "Someone who approved it may no longer do so.";
  }

  /** Judges the call anew, once for each policy that the request meets. */
  private boolean hasSameGrounds(Approval approval, Connection connection, Tool tool) {
    String key = approval.id() + ' ' + connection.policy().digest();
    Boolean known = rejudged.getIfPresent(key);
    if (known != null) {
      return known;
    }
    Approval whole = database.<@Nullable Approval>read(handle -> table.find(handle, approval.id()));
    boolean same =
        whole != null
            && whole.grounds().equals(Grounds.of(judge(whole, connection, tool), connection));
    rejudged.put(key, same);
    return same;
  }

  private Evaluation judge(Approval whole, Connection connection, Tool tool) {
    Circumstances now =
        people.rights().circumstances(whole.requester(), connection.name(), clock.instant());
    ServerConfig server =
        placements.of(tool.server(), whole.requester(), connection.policy().policy()).server();
    return history.applyTo(
        connection
            .policy()
            .policy()
            .evaluate(
                tool.action(whole.arguments()),
                server.target(tool.confined()),
                Caller.ORDINARY,
                now),
        connection);
  }

  /**
   * Gives the writes that open a request. Sealing and masking are done first, since every other
   * call waits for a transaction.
   */
  Consumer<Handle> request(Approval draft, ObjectNode context) {
    ObjectNode detail =
        context
            .put("rule", draft.rule())
            .put("reason", draft.details().reason())
            .put("risk", draft.risk().toString())
            .put("hard", draft.hard())
            .put("expiresAt", draft.expiresAt().toString());
    List<ApprovalListener> told = listeners.stream().toList();
    ToLongFunction<Handle> record =
        audit.prepare(draft.event(Event.Type.APPROVAL_REQUESTED, detail));
    return table
        .insertion(draft)
        .andThen(
            handle -> {
              var unused = record.applyAsLong(handle);
              told.forEach(listener -> listener.requested(handle, draft));
              signals.publish(TOPIC, draft.id());
            });
  }

  /** Makes the change, unless the stored status is no longer {@code from}. */
  boolean move(Handle handle, Status from, Approval to, Event event) {
    return move(handle, from, to, audit.prepare(event));
  }

  private boolean move(Handle handle, Status from, Approval to, ToLongFunction<Handle> recording) {
    if (!table.move(handle, from, to)) {
      return false;
    }
    long record = recording.applyAsLong(handle);
    if (to.status() == Status.USED) {
      table.leaveArgumentsTo(handle, to, record);
    } else if (from == Status.USED) {
      table.takeArgumentsBack(handle, to);
    }
    if (from == Status.PENDING && to.status() != Status.PENDING) {
      listeners.forEach(listener -> listener.settled(handle, to));
    }
    signals.publish(TOPIC, to.id());
    return true;
  }

  /**
   * Stores that an open request is out of time, or void for the given reason. Its record is made
   * before the transaction, since a large one takes long and every other call would wait.
   */
  void expire(Approval stored, @Nullable String flaw) {
    ObjectNode detail = Json.object().put("reason", stored.expired(flaw).expiryReason());
    ToLongFunction<Handle> record =
        audit.prepare(stored.event(Event.Type.PERMISSION_TIMEOUT, detail));
    database.update(
        handle -> {
          // A vote may have been stored meanwhile, and must stay.
          for (Approval head : table.head(handle, stored.id())) {
            move(handle, stored.status(), head.expired(flaw).with(stored.details()), record);
          }
        });
  }
}
