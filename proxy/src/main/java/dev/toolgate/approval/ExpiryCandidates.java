package dev.toolgate.approval;

import dev.toolgate.config.Config;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Signals;
import dev.toolgate.upstream.Catalog;
import dev.toolgate.upstream.Upstreams;
import io.micronaut.context.annotation.Prototype;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Picks the open requests that may have lapsed since the last look, so that those which only wait
 * are not read again. A request lapses through time, its own change, the settings or the catalog.
 */
@Prototype
final class ExpiryCandidates {
  private final Set<String> changed = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final ApprovalTable table;
  private final Settings settings;
  private final Upstreams upstreams;
  private final Clock clock;
  private @Nullable Config config;
  private @Nullable Catalog catalog;

  ExpiryCandidates(
      Database database,
      ApprovalTable table,
      Settings settings,
      Upstreams upstreams,
      Signals signals,
      Clock clock) {
    this.database = database;
    this.table = table;
    this.settings = settings;
    this.upstreams = upstreams;
    this.clock = clock;
    signals.subscribe(Lifecycle.TOPIC, changed::add);
  }

  /** Makes the next look take in every open request. */
  void doubtAll() {
    changed.add(Signals.ALL);
  }

  /** Without their details. Blocks. */
  @SuppressWarnings("ReferenceEquality") // Each is replaced whole when it changes.
  synchronized List<Approval> next() {
    Set<String> ids = Set.copyOf(changed);
    changed.removeAll(ids);
    if (ids.contains(Signals.ALL)
        || config != settings.current()
        || catalog != upstreams.catalog()) {
      config = settings.current();
      catalog = upstreams.catalog();
      return database.read(table::openHeads);
    }
    return database.read(
        handle -> {
          List<Approval> heads = new ArrayList<>(table.overdue(handle, clock.instant()));
          ids.forEach(id -> heads.addAll(table.openHead(handle, id)));
          return heads;
        });
  }
}
