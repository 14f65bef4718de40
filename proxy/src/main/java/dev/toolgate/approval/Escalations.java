package dev.toolgate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.config.Permission;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Signals;
import dev.toolgate.text.Visible;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import reactor.core.publisher.Mono;

/** Demotes and promotes connections. The state is in SQL, and a copy in memory serves each call. */
@Singleton
public final class Escalations {
  private static final String TOPIC = "escalation";

  private final Database database;
  private final Signals signals;
  private final Connections connections;
  private final Audit audit;
  private volatile Map<String, Trust> known = new ConcurrentHashMap<>();

  /** What a call showed. */
  public enum Conduct {
    SUCCESS,
    FAILURE,
    /** An attempt on one of {@code manualOnPaths}. */
    TRESPASS
  }

  /** A connection that escalation has moved from its policy's mode. */
  public record Moved(Connection connection, Trust trust) {}

  Escalations(
      Database database,
      Signals signals,
      Connections connections,
      Audit audit,
      Scheduler scheduler) {
    this.database = database;
    this.signals = signals;
    this.connections = connections;
    this.audit = audit;
    signals.subscribe(TOPIC, this::reload);
    if (database.shared()) {
      scheduler.every(Duration.ofSeconds(5), "read demotions", () -> reload(Signals.ALL));
    }
    reload(Signals.ALL);
  }

  /** Does not block. */
  public Trust of(Connection connection) {
    return in(known, connection);
  }

  /** Completes when the call's conduct is in force: at once, if it changes nothing. */
  public Mono<Void> note(Connection connection, Conduct conduct) {
    return Mono.defer(
        () -> {
          PolicyConfig.Escalation limits = connection.policy().escalation();
          return limits == null || of(connection).after(conduct, limits).equals(of(connection))
              ? Mono.empty()
              : database.async(() -> apply(connection, conduct)).then();
        });
  }

  /** The person's own connections, or all for one who manages policies. */
  public List<Moved> list(Actor actor) {
    return connections.all().stream()
        .filter(
            connection ->
                actor.can(Permission.POLICIES_MANAGE) || connection.user().equals(actor.name()))
        .map(connection -> new Moved(connection, of(connection)))
        .filter(moved -> moved.trust().level() != Caller.Standing.NORMAL)
        .sorted(Comparator.comparing(moved -> moved.connection().name()))
        .toList();
  }

  /** Returns a connection to its policy's mode. Blocks. */
  public void reset(Actor actor, String name) {
    actor.require(Permission.POLICIES_MANAGE);
    Connection connection = connections.byName(name);
    if (connection == null) {
      throw Problem.notFound("There is no connection " + Visible.shortened(name, 60) + ".");
    }
    database.update(
        handle -> {
          store(handle, connection, Trust.fresh(mode(connection)));
          audit.adminChange(actor, "reset the escalation of " + name).accept(handle);
        });
  }

  boolean apply(Connection connection, Conduct conduct) {
    PolicyConfig.Escalation limits = connection.policy().escalation();
    return limits != null
        && database.write(
            handle -> {
              Trust before = in(read(handle, connection.identity()), connection);
              Trust after = before.after(conduct, limits);
              store(handle, connection, after);
              if (after.level() != before.level()) {
                ObjectNode detail =
                    Json.object()
                        .put("by", "escalation")
                        .put(
                            "change",
                            connection.name()
                                + " is now "
                                + after.level()
                                + ", after a "
                                + conduct.name().toLowerCase(Locale.ROOT));
                audit.record(
                    handle,
                    new Event(Event.Type.ADMIN_CHANGE, connection.name(), null, null, detail));
              }
              return true;
            });
  }

  private void store(Handle handle, Connection connection, Trust trust) {
    handle.execute("DELETE FROM escalations WHERE connection_id = ?", connection.identity());
    if (!trust.equals(Trust.fresh(trust.mode()))) {
      handle.execute(
          "INSERT INTO escalations (connection_id, level, mode, failures, successes) VALUES (?, ?, ?, ?, ?)",
          connection.identity(),
          trust.level().name(),
          trust.mode().name(),
          trust.failures(),
          trust.successes());
    }
    signals.publish(TOPIC, connection.identity());
  }

  private synchronized void reload(String identity) {
    Map<String, Trust> stored = database.read(handle -> read(handle, identity));
    if (identity.equals(Signals.ALL)) {
      known = new ConcurrentHashMap<>(stored);
    } else {
      known.compute(identity, (key, earlier) -> stored.get(key));
    }
  }

  /** The row of one connection, or with {@link Signals#ALL} every row. */
  private static Map<String, Trust> read(Handle handle, String identity) {
    Query rows =
        identity.equals(Signals.ALL)
            ? handle.select("SELECT * FROM escalations")
            : handle.select("SELECT * FROM escalations WHERE connection_id = ?", identity);
    return rows.map(
            (row, context) ->
                Map.entry(
                    row.getString("connection_id"),
                    new Trust(
                        Caller.Standing.valueOf(row.getString("level")),
                        Mode.valueOf(row.getString("mode")),
                        row.getInt("failures"),
                        row.getInt("successes"))))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  private static Trust in(Map<String, Trust> all, Connection connection) {
    Trust trust = connection.policy().escalation() == null ? null : all.get(connection.identity());
    return trust == null ? Trust.fresh(mode(connection)) : trust.under(mode(connection));
  }

  private static Mode mode(Connection connection) {
    return connection.policy().policy().spec().mode();
  }
}
