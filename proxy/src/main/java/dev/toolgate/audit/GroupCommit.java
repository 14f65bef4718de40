package dev.toolgate.audit;

import dev.toolgate.concurrent.Threads;
import dev.toolgate.store.Database;
import dev.toolgate.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread that commits all the entries that arrived during its previous commit. */
final class GroupCommit implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);
  private static final long MOST_QUEUED = 64 << 20;
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Database database;
  private final boolean fullSync;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition work = lock.newCondition();
  private final Thread thread;
  private Batch next = new Batch();
  private CompletableFuture<@Nullable Void> taken = CompletableFuture.completedFuture(null);
  private boolean closed;
  private boolean asleep;
  private volatile boolean headMoved = true;
  private volatile boolean failing;
  private Database.@Nullable Appender appender;
  private @Nullable Chain chain;

  private static final class Batch {
    final List<AuditEntry> entries = new ArrayList<>();

    /** The entries that nobody waits for. If the commit fails, they are added to the next batch. */
    final List<AuditEntry> unawaited = new ArrayList<>();

    final CompletableFuture<@Nullable Void> committed = new CompletableFuture<>();
    long size;
    boolean awaited;

    void add(AuditEntry entry) {
      entries.add(entry);
      size += entry.size();
    }
  }

  GroupCommit(Database database, boolean fullSync) {
    this.database = database;
    this.fullSync = fullSync;
    thread = Threads.start("audit", this::run);
  }

  /**
   * Completes when the entry is committed. The writer is woken from a task on the caller's
   * executor, so that all the calls that an event loop has read at once share one commit.
   */
  CompletableFuture<@Nullable Void> add(AuditEntry entry, Executor caller) {
    Batch batch;
    boolean first;
    lock.lock();
    try {
      // Fail at once if the database is lost, since the writer may be stuck on a silent connection.
      if (closed || database.lost() || next.size > 2 * MOST_QUEUED) {
        return CompletableFuture.failedFuture(
            new StoreException("the audit log is not taking records"));
      }
      batch = next;
      first = !batch.awaited;
      batch.add(entry);
      batch.awaited = true;
    } finally {
      lock.unlock();
    }
    if (first) {
      try {
        caller.execute(this::wake);
      } catch (RejectedExecutionException stopping) {
        wake();
      }
    }
    return batch.committed;
  }

  /**
   * Adds an entry that nobody waits for. Its commit is delayed a moment, so that it can share that
   * of an awaited entry.
   */
  void note(AuditEntry entry) {
    lock.lock();
    try {
      if (!closed && next.size <= MOST_QUEUED) {
        next.add(entry);
        next.unawaited.add(entry);
        if (asleep) {
          work.signal();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  private void wake() {
    lock.lock();
    try {
      if (next.awaited) {
        work.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Completes when all that has been added so far is committed, and ends its lingering. */
  CompletableFuture<@Nullable Void> flush() {
    lock.lock();
    try {
      if (next.entries.isEmpty()) {
        return taken;
      }
      next.awaited = true;
      work.signal();
      return next.committed;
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
    for (Batch batch = take(); !batch.entries.isEmpty(); batch = take()) {
      try {
        commitOrRetry(batch.entries);
        if (failing) {
          LOG.info("The audit log is taking records again");
          failing = false;
        }
        batch.committed.complete(null);
      } catch (SQLException | RuntimeException e) {
        if (!failing) {
          LOG.error("The audit log cannot be written, so calls are refused: {}", Threads.reason(e));
          failing = true;
        }
        batch.unawaited.forEach(this::note);
        batch.committed.completeExceptionally(
            new StoreException("the audit log cannot be written", e));
      }
    }
    disconnect();
  }

  private Batch take() {
    lock.lock();
    try {
      // Under load the writer is always in this timed wait, so a note does not need to wake it.
      linger();
      while (next.entries.isEmpty() && !closed) {
        asleep = true;
        work.awaitUninterruptibly();
        asleep = false;
        linger();
      }
    } catch (InterruptedException e) {
      closed = true;
    } finally {
      lock.unlock();
    }
    return swap();
  }

  private void linger() throws InterruptedException {
    long left = failing ? 10 * LINGER_NANOS : LINGER_NANOS;
    while (left > 0 && !next.awaited && !closed) {
      left = work.awaitNanos(left);
    }
  }

  private Batch swap() {
    lock.lock();
    try {
      Batch batch = next;
      taken = batch.committed;
      next = new Batch();
      return batch;
    } finally {
      lock.unlock();
    }
  }

  // A failed commit is retried on a new connection, which helps if the old one went stale or
  // another process appended.
  private void commitOrRetry(List<AuditEntry> entries) throws SQLException {
    boolean fresh = appender == null;
    AtomicBoolean committing = new AtomicBoolean();
    try {
      commit(entries, committing);
    } catch (SQLException e) {
      // A commit that reported failure may still have happened, and is not made twice.
      if (fresh || committing.get()) {
        throw e;
      }
      commit(entries, committing);
    }
  }

  private void commit(List<AuditEntry> entries, AtomicBoolean committing) throws SQLException {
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
            open.append(entries);
            committing.set(true);
          });
    } catch (SQLException | RuntimeException e) {
      disconnect();
      throw e;
    }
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
