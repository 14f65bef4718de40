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
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Writes the hash-chained log. */
@Singleton
public final class Audit implements AutoCloseable {
  /** The longest string that is kept whole, which is also the longest command. */
  private static final int LONGEST_TEXT = 256 << 10;

  private static final TextRewriter CLIP = (owner, key, text) -> clip(text);

  private final Settings settings;
  private final Clock clock;
  private final Redactor redactor;
  private final GroupCommit writer;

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
    // Many records share the commit's future, so one subscriber must not cancel it.
    return Mono.fromFuture(() -> writer.add(entry(event), caller), true);
  }

  /** Records as part of the caller's transaction. */
  public void record(Handle handle, Event event) {
    writer.headMoved();
    try (Chain chain = new Chain(handle.getConnection())) {
      chain.findHead();
      chain.append(List.of(entry(event)));
    } catch (SQLException e) {
      throw new StoreException("the audit log cannot be written", e);
    }
  }

  /**
   * Records an event that nothing has to wait for, within a moment. During an outage it is kept in
   * memory and written later.
   */
  public void note(Event event) {
    writer.note(entry(event));
  }

  /** Blocks, for a second at most, until what has been noted so far can be read. */
  void catchUp() {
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
    return new AuditEntry(
        clock.millis(),
        event.type().toString(),
        name(event.connection()),
        name(event.tool()),
        event.arguments() == null
            ? null
            : text(redactor.arguments(event.arguments(), event.mask())),
        text(redactor.derived(event.detail(), event.mask())));
  }

  private static String text(JsonNode json) {
    return Json.text(CLIP.rewrite(json));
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
    writer.close();
  }
}
