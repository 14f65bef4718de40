package dev.toolgate.approval;

import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import io.micronaut.context.annotation.Context;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores expiries as they come, so that they are audited, and waiters and hooks hear of them. */
@Context
final class ExpirySweeper {
  private final Database database;
  private final ApprovalTable table;
  private final Lifecycle lifecycle;
  private final ExpiryCandidates candidates;
  private final Allowances allowances;
  private final Settings settings;

  ExpirySweeper(
      Database database,
      ApprovalTable table,
      Lifecycle lifecycle,
      ExpiryCandidates candidates,
      Allowances allowances,
      Settings settings,
      Scheduler scheduler,
      Clock clock) {
    this.database = database;
    this.table = table;
    this.lifecycle = lifecycle;
    this.candidates = candidates;
    this.allowances = allowances;
    this.settings = settings;
    scheduler.every(Duration.ofSeconds(1), "expire requests", this::sweepCandidates);
    scheduler.every(
        Duration.ofHours(1),
        "prune old requests",
        () -> {
          Duration retention = settings.current().audit().retention();
          if (retention != null) {
            database.update(handle -> table.prune(handle, clock.instant().minus(retention)));
          }
        });
    // At once, so that undoing a change revives nothing.
    settings.listen(config -> database.background(() -> sweep(database.read(table::openHeads))));
  }

  private void sweepCandidates() {
    try {
      sweep(candidates.next());
    } catch (RuntimeException e) {
      candidates.doubtAll();
      throw e;
    }
  }

  private void sweep(List<Approval> heads) {
    List<Allowance> remembered = allowances.all();
    if (heads.stream().allMatch(head -> lifecycle.current(head).open())
        && remembered.stream().allMatch(allowances::stands)) {
      return;
    }
    // Another replica may have made them under settings that this one has not yet seen.
    settings.reload();
    for (Approval head : heads) {
      if (!lifecycle.current(head).open()) {
        expire(head.id());
      }
    }
    remembered.stream()
        .filter(allowance -> !allowances.stands(allowance))
        .forEach(allowances::forget);
  }

  private void expire(String id) {
    Approval stored = database.<@Nullable Approval>read(handle -> table.find(handle, id));
    if (stored != null && stored.open()) {
      Approval current = lifecycle.current(stored);
      if (!current.open()) {
        lifecycle.expire(stored, current.note());
      }
    }
  }
}
