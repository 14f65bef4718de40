package dev.toolgate.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.policy.tool.TextRewriter;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.StoreException;
import dev.toolgate.text.Visible;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Writes the hash-chained log. */
@Singleton
public final class Audit implements AutoCloseable {
  /** The longest string that is kept whole, which is also the longest command. */
  private static final int LONGEST_TEXT = 256 << 10;

  private static final TextRewriter CLIP = (owner, key, text) -> clip(text);

  /** The members of an ordinary outcome, which hold nothing from outside and so need no masking. */
  private static final Set<String> OWN_WORDS = Set.of("call", "ms", "outcome");

  private final Settings settings;
  private final Clock clock;
  private final Redactor redactor;
  private final GroupCommit writer;
  private final EventCounts counts = new EventCounts();

  public Audit(Database database, Settings settings, Redactor redactor, Clock clock) {
    this.settings = settings;
    this.clock = clock;
    this.redactor = redactor;
    writer = new GroupCommit(database, settings.current().audit().fullSync());
  }

  /**
   * Completes, on the log's own thread, when the record is committed; fails if it cannot be.
   *
   * @param caller the executor that this is called on, whose other calls may share the commit
   */
  public Mono<Void> record(Event event, Executor caller) {
    return Mono.fromFuture(
        () -> {
          AuditEntry entry = entry(event);
          return writer.add(entry.connection(), entry, caller);
        },
        true);
  }

  /** As {@link #record}, for what has been noted of the connection so far. */
  public Mono<Void> committed(String connection, Executor caller) {
    return Mono.fromFuture(() -> writer.add(name(connection), null, caller), true);
  }

  /** Records as part of the caller's transaction, and gives the record's number. */
  public long record(Handle handle, Event event) {
    return append(handle, entry(event));
  }

  /** Masks the event at once, so that the transaction which records it need not. */
  public ToLongFunction<Handle> prepare(Event event) {
    AuditEntry entry = entry(event);
    return handle -> append(handle, entry);
  }

  private long append(Handle handle, AuditEntry entry) {
    writer.headMoved();
    try (Chain chain = new Chain(handle.getConnection())) {
      chain.findHead();
      return chain.append(List.of(entry));
    } catch (SQLException e) {
      throw new StoreException("the audit log cannot be written", e);
    }
  }

  /**
   * Records an event that nothing has to wait for, within a moment. During an outage it is kept in
   * memory and written later. If too many of its connection's events are waiting, it is only
   * counted.
   */
  public void note(Event event) {
    if (!writer.note(entry(event), /* force= */ false)) {
      counts.add(event.type(), event.connection());
    }
  }

  /** As {@link #note}, but repeats of its type within about a second are only counted. */
  public void noteFirst(Event event) {
    if (!counts.addIfRepeated(event.type(), event.connection())) {
      note(event);
    }
  }

  /** Gives each count its record. During an outage they go on counting, which takes no room. */
  void recordCounts() {
    if (!failing()) {
      drainCounts();
    }
  }

  private void drainCounts() {
    counts.drain(count -> writer.note(entry(count), /* force= */ true));
  }

  /** Blocks, for a second at most, until what has been noted so far can be read. */
  void catchUp() {
    recordCounts();
    writer.flush().exceptionally(error -> null).completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
  }

  /** The record of a change, to run in the transaction that makes it. */
  public Consumer<Handle> adminChange(Actor actor, String what) {
    return handle -> {
      ObjectNode detail = Json.object().put("by", actor.name()).put("change", what);
      ArrayNode changes = settings.takeChanges(handle);
      if (!changes.isEmpty()) {
        detail.set("changes", changes);
      }
      record(handle, new Event(Event.Type.ADMIN_CHANGE, null, null, null, detail));
    };
  }

  /** Whether the last commit failed, or the database is out of reach. */
  public boolean failing() {
    return writer.failing();
  }

  private AuditEntry entry(Event event) {
    JsonNode given = event.arguments();
    if (event.type() == Event.Type.CALL_FINISHED
        && given == null
        && hasOnlyOwnWords(event.detail())) {
      return entry(event, null, Json.text(event.detail()));
    }
    UnaryOperator<JsonNode> maskArguments = json -> redactor.arguments(json, event.mask());
    UnaryOperator<JsonNode> maskDetail = json -> redactor.derived(json, event.mask());
    if (event.type().keptWhole()) {
      return entry(
          event,
          given == null ? null : text(maskArguments.apply(given)),
          text(maskDetail.apply(event.detail())));
    }
    Excerpt arguments = given == null ? null : Excerpt.of(given, maskArguments);
    JsonNode detail = Excerpt.of(event.detail(), maskDetail).json();
    if (given != null && arguments != null && !arguments.whole()) {
      detail = Json.shallowCopy((ObjectNode) detail).set("excerptOf", Excerpt.identify(given));
    }
    return entry(event, arguments == null ? null : Json.text(arguments.json()), Json.text(detail));
  }

  private AuditEntry entry(Event event, @Nullable String arguments, String detail) {
    return new AuditEntry(
        clock.millis(),
        event.type().toString(),
        name(event.connection()),
        name(event.tool()),
        arguments,
        detail);
  }

  private static boolean hasOnlyOwnWords(JsonNode detail) {
    for (Map.Entry<String, JsonNode> member : detail.properties()) {
      if (!OWN_WORDS.contains(member.getKey())) {
        return false;
      }
    }
    return true;
  }

  private static String text(JsonNode json) {
    String whole = Json.text(json);
    return whole.length() <= LONGEST_TEXT ? whole : Json.text(CLIP.rewrite(json));
  }

  private @Nullable String name(@Nullable String name) {
    for (int i = 0; name != null && i < name.length(); i++) {
      char c = name.charAt(i);
      if (c < ' ' || c > '~' || i > 200) {
        return Visible.shortened(redactor.mask(name), 200);
      }
    }
    return name == null ? null : redactor.mask(name);
  }

  private static String clip(String text) {
    return text.length() <= LONGEST_TEXT
        ? text
        : text.substring(0, LONGEST_TEXT)
            + "[cut: "
            + text.length()
            + " characters, SHA-256 "
            + Hashes.sha256Hex(text)
            + "]";
  }

  @PreDestroy
  @Override
  public void close() {
    drainCounts();
    writer.close();
  }
}
