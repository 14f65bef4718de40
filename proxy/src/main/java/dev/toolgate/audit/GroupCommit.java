package dev.toolgate.audit;

import static java.util.Objects.requireNonNull;

import dev.toolgate.audit.RecordQueue.Item;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.store.Database;
import dev.toolgate.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread that commits, together, the entries that arrived during its previous commit. */
final class GroupCommit implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Database database;
  private final boolean fullSync;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition work = lock.newCondition();
  private final Thread thread;
  private final RecordQueue queue = new RecordQueue();
  private boolean closed;
  private boolean asleep;

  /** The executors that have yet to wake the writer for entries of theirs. */
  private final Set<Executor> waking = new HashSet<>();

  /** Whether one has done so since the last commit took all that was awaited. */
  private boolean due;

  private volatile boolean headMoved = true;
  private volatile boolean failing;
  private Database.@Nullable Appender appender;
  private @Nullable Chain chain;

  /**
   * Entries of commits that reported failure and may have happened, with each commit's last record.
   */
  private final IdentityHashMap<AuditEntry, Chain.Link> inDoubt = new IdentityHashMap<>();

  GroupCommit(Database database, boolean fullSync) {
    this.database = database;
    this.fullSync = fullSync;
    thread = Threads.start("audit", this::run);
  }

  /**
   * Completes when the entry, if there is one, and all the connection's earlier ones are committed.
   * The writer is woken from a task on the caller's executor, so that all the calls that are queued
   * there share one commit.
   */
  CompletableFuture<@Nullable Void> add(
      @Nullable String connection, @Nullable AuditEntry entry, Executor caller) {
    CompletableFuture<@Nullable Void> committed = new CompletableFuture<>();
    Item item = new Item(connection, entry, committed);
    boolean first;
    lock.lock();
    try {
      // Fail at once if the database is lost, since the writer may be stuck on a silent connection.
      if (closed || database.lost() || !queue.hasRoomFor(item)) {
        return CompletableFuture.failedFuture(
            new StoreException("the audit log is not taking records"));
      }
      first = waking.add(caller);
      queue.add(item);
    } finally {
      lock.unlock();
    }
    if (first) {
      try {
        caller.execute(() -> wake(caller));
      } catch (RejectedExecutionException stopping) {
        wake(caller);
      }
    }
    return committed;
  }

  /**
   * Adds an entry that nobody waits for. Its commit is delayed a moment, so that it can share that
   * of an awaited entry.
   *
   * @param force whether to queue it even if its connection has no room left
   * @return false if there was no room
   */
  boolean note(AuditEntry entry, boolean force) {
    Item item = new Item(entry.connection(), entry, null);
    lock.lock();
    try {
      if (closed) {
        LOG.warn("A {} record came after the audit log had closed, and is lost", entry.type());
        return true;
      }
      if (!force && !queue.hasRoomFor(item)) {
        return false;
      }
      queue.add(item);
      if (asleep || queue.full()) {
        work.signal();
      }
      return true;
    } finally {
      lock.unlock();
    }
  }

  private void wake(Executor caller) {
    lock.lock();
    try {
      waking.remove(caller);
      due = queue.awaited();
      if (due) {
        work.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Completes when all that has been added so far is committed, and ends its lingering. */
  CompletableFuture<?> flush() {
    lock.lock();
    try {
      // The commit that is under way may have emptied the queue, so there is always one wait.
      return CompletableFuture.allOf(
          Stream.concat(Stream.of(""), queue.connections().stream())
              .map(connection -> add(connection, null, Runnable::run))
              .toArray(CompletableFuture[]::new));
    } finally {
      lock.unlock();
    }
  }

  /** Says that a record was appended on another connection. */
  void headMoved() {
    headMoved = true;
  }

  boolean failing() {
    return failing || database.lost();
  }

  private void run() {
    for (List<Item> batch = take(); !batch.isEmpty(); batch = take()) {
      List<AuditEntry> entries = batch.stream().map(Item::entry).filter(Objects::nonNull).toList();
      try {
        if (!entries.isEmpty()) {
          commitOrRetry(entries);
          batch.forEach(item -> inDoubt.remove(item.entry()));
          if (failing) {
            LOG.info("The audit log is taking records again");
            failing = false;
          }
        }
        waiters(batch).forEach(waiter -> waiter.complete(null));
      } catch (SQLException | RuntimeException e) {
        if (!failing) {
          LOG.error("The audit log cannot be written, so calls are refused: {}", Threads.reason(e));
          failing = true;
        }
        keep(batch.stream().filter(item -> item.committed() == null).toList());
        batch.stream()
            .filter(item -> item.committed() != null)
            .forEach(item -> inDoubt.remove(item.entry()));
        StoreException failure = new StoreException("the audit log cannot be written", e);
        waiters(batch).forEach(waiter -> waiter.completeExceptionally(failure));
      }
    }
    disconnect();
  }

  private static Stream<CompletableFuture<@Nullable Void>> waiters(List<Item> batch) {
    return batch.stream().map(Item::committed).filter(Objects::nonNull);
  }

  /** Passes what nobody waits for on to the next commit, if there will be one. */
  private void keep(List<Item> unawaited) {
    lock.lock();
    try {
      if (!closed) {
        queue.putBack(unawaited);
      } else if (!unawaited.isEmpty()) {
        LOG.error("{} audit records could not be written before stopping", unawaited.size());
      }
    } finally {
      lock.unlock();
    }
  }

  private List<Item> take() {
    lock.lock();
    try {
      // Under load the writer is always in this timed wait, so a note does not need to wake it.
      linger();
      while (queue.isEmpty() && !closed) {
        asleep = true;
        work.awaitUninterruptibly();
        asleep = false;
        linger();
      }
      List<Item> batch = queue.take();
      due = queue.awaited();
      return batch;
    } finally {
      lock.unlock();
    }
  }

  private void linger() {
    long left = failing ? 10 * LINGER_NANOS : LINGER_NANOS;
    try {
      while (left > 0 && !due && (failing || !queue.full()) && !closed) {
        left = work.awaitNanos(left);
      }
    } catch (InterruptedException e) {
      closed = true;
    }
  }

  // A failed commit is retried on a new connection, which helps if the old one went stale or
  // another process appended.
  private void commitOrRetry(List<AuditEntry> entries) throws SQLException {
    boolean fresh = appender == null;
    try {
      commit(entries);
    } catch (SQLException e) {
      if (fresh) {
        throw e;
      }
      commit(entries);
    }
  }

  private void commit(List<AuditEntry> entries) throws SQLException {
    List<AuditEntry> appended = new ArrayList<>();
    try {
      if (appender == null || chain == null) {
        appender = database.appender(fullSync);
        chain = new Chain(appender.connection());
        headMoved = true;
      }
      Chain open = chain;
      appender.commit(
          () -> {
            if (headMoved || database.shared()) {
              headMoved = false;
              open.findHead();
            }
            List<AuditEntry> missing = inDoubt.isEmpty() ? entries : missing(entries, open);
            open.append(missing);
            appended.addAll(missing);
          });
    } catch (SQLException | RuntimeException e) {
      for (AuditEntry entry : appended) {
        inDoubt.put(entry, requireNonNull(chain).last());
      }
      disconnect();
      throw e;
    }
  }

  private List<AuditEntry> missing(List<AuditEntry> entries, Chain open) throws SQLException {
    List<AuditEntry> missing = new ArrayList<>();
    for (AuditEntry entry : entries) {
      Chain.Link last = inDoubt.get(entry);
      if (last == null || !open.holds(last)) {
        missing.add(entry);
      }
    }
    return missing;
  }

  private void disconnect() {
    try {
      if (appender != null) {
        appender.close();
      }
    } catch (SQLException e) {
      LOG.debug("The audit log's connection did not close cleanly", e);
    }
    appender = null;
    chain = null;
  }

  /** Commits what is queued, and stops. */
  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      work.signal();
    } finally {
      lock.unlock();
    }
    try {
      thread.join(10_000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
