package dev.toolgate.admission;

import dev.toolgate.concurrent.Threads;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The one ledger of the memory that messages take. Each is charged to the account of its connection
 * or its server, and may grow only if two rules hold.
 *
 * <ol>
 *   <li>An account stays within its share, except for one message, its overdraft. So the largest
 *       message can pass, and half-read messages cannot all wait for each other.
 *   <li>Half the pool stays free, except for accounts that hold little of what is left, and for one
 *       server at a time. Its results wait only for memory that is on its way out, so calls that
 *       hold memory until their results come cannot deadlock with those results.
 * </ol>
 */
@Singleton
public final class Admission {
  private static final double CORES_OF_AN_OWNER = Runtime.getRuntime().availableProcessors() / 10.0;

  private final LongSupplier nanoTime;
  private final TimeShare.Peers connectionTime;
  private final TimeShare.Peers serverTime;
  private final long capacity;
  private final long share;
  private final Duration patience;
  private final Executor workers;
  private final Map<String, Account> connections = new ConcurrentHashMap<>();
  private final Map<Charge, CompletableFuture<Boolean>> waiting = new LinkedHashMap<>();
  private long free;
  private long leaving;
  private long lent;
  private @Nullable Charge pastHalf;

  private enum Decision {
    GRANTED,
    WAIT,
    REFUSED
  }

  /** A fifth of the heap is left for the gateway's own data and for the collector. */
  @Inject
  public Admission() {
    this(Runtime.getRuntime().maxMemory() / 5 * 4, Duration.ofSeconds(30), threads());
  }

  /** A request waits for room as long as {@code patience} in all, and a result twice as long. */
  public Admission(long capacity, Duration patience, Executor workers) {
    this(capacity, patience, workers, System::nanoTime);
  }

  Admission(long capacity, Duration patience, Executor workers, LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    connectionTime = new TimeShare.Peers(CORES_OF_AN_OWNER, nanoTime);
    serverTime = new TimeShare.Peers(CORES_OF_AN_OWNER, nanoTime);
    this.capacity = capacity;
    this.patience = patience;
    this.workers = workers;
    share = capacity / 16;
    free = capacity;
  }

  // There are more threads than cores, so that a few long tasks leave one for a short task.
  private static Executor threads() {
    int count = 4 * Math.max(2, Runtime.getRuntime().availableProcessors());
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            count, count, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), Threads.daemon("work"));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public Account connection(String name) {
    return connections.computeIfAbsent(name, key -> new Account("connection " + key, false));
  }

  /** Opens a new account, which the server's supervisor keeps. */
  public Account server(String name) {
    return new Account("server " + name, true);
  }

  /** The bytes that are charged to all accounts together. */
  public synchronized long used() {
    return capacity - free;
  }

  /**
   * Lends memory to work that waits for nothing. It blocks while other loans are out and this one
   * would leave less than a quarter of the pool, so an event loop must not ask for a large one.
   */
  public <T> T lend(long bytes, Supplier<T> work) {
    if (bytes <= capacity / 200) {
      return work.get();
    }
    synchronized (this) {
      while (lent > 0 && free - bytes < capacity / 4) {
        try {
          wait();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new IllegalStateException("the gateway is stopping", e);
        }
      }
      addLoan(bytes);
    }
    try {
      return work.get();
    } finally {
      change(() -> addLoan(-bytes));
    }
  }

  private synchronized void addLoan(long bytes) {
    lent += bytes;
    leaving += bytes;
    free -= bytes;
    notifyAll();
  }

  /** What one connection or server holds, and its turns on the worker threads. */
  public final class Account {
    private static final long HEAVY = 4 << 20;

    private final String owner;
    private final boolean server;
    private final TimeShare time;
    private final Lane light;
    private final Lane heavy;
    private long held;
    private long unread;
    private long judged;
    private int waiters;
    private @Nullable Charge overdraft;

    private Account(String owner, boolean server) {
      this.owner = owner;
      this.server = server;
      time = new TimeShare(server ? serverTime : connectionTime);
      light = new Lane(workers, time, 1);
      // A large message outlives collections, which take as long again on their own threads.
      heavy = new Lane(workers, time, 2);
    }

    /** Starts a message's charge at nothing. The caller must release it. */
    public Charge open() {
      time.active();
      return new Charge(this);
    }

    /** Where to work on a message of this cost. Large messages do not hold up the small ones. */
    public Lane lane(long cost) {
      return cost < HEAVY ? light : heavy;
    }

    /** Runs work outside the lanes, and gives how long the owner should rest before more. */
    public Duration work(Runnable work) {
      time.run(1, work);
      return Duration.ofNanos(time.rest());
    }

    /** How many of its messages are waiting for room. */
    public int waiters() {
      synchronized (Admission.this) {
        return waiters;
      }
    }

    /** Whether its unread answers are over its share while messages wait for the pool. */
    public boolean inTheWay() {
      synchronized (Admission.this) {
        return unread > share && free < capacity / 2 && !waiting.isEmpty();
      }
    }

    private boolean behindWithReading() {
      return unread >= capacity / 3;
    }
  }

  /** The memory of one message, and of what answers it. Any thread may use it. */
  public final class Charge {
    private final Account account;
    private long bytes;
    private long wanted;
    private long unread;
    private long judged;
    private long counted;
    private long waitedNanos;
    private long waitingSince;
    private int holders = 1;

    private Charge(Account account) {
      this.account = account;
    }

    public Account account() {
      return account;
    }

    /** Raises the charge to this total if there is room now. */
    public boolean tryGrow(long total) {
      synchronized (Admission.this) {
        wanted = Math.max(wanted, total);
        return decide() == Decision.GRANTED;
      }
    }

    /**
     * Asks at once to raise the charge to this total. The Mono gives false if there can be no room,
     * or none came in time, and the caller must then release the charge.
     */
    public Mono<Boolean> grow(long total) {
      CompletableFuture<Boolean> answer;
      synchronized (Admission.this) {
        wanted = Math.max(wanted, total);
        answer = waiting.get(this);
        if (answer == null) {
          Decision decision = decide();
          if (decision != Decision.WAIT) {
            return Mono.just(decision == Decision.GRANTED);
          }
          long nanos = patience.toNanos() * (account.server ? 2 : 1) - waitedNanos;
          answer =
              new CompletableFuture<Boolean>()
                  .completeOnTimeout(false, nanos, TimeUnit.NANOSECONDS);
          waitingSince = nanoTime.getAsLong();
          waiting.put(this, answer);
          account.waiters++;
        }
      }
      change(() -> {}); // One more waiter can mean that another would wait in vain.
      return Mono.fromFuture(answer, true);
    }

    /** Why the charge could not grow, in words for the client. */
    public String refusal() {
      synchronized (Admission.this) {
        return account.behindWithReading() || (!withinShare() && !mayOverdraw())
            ? "the %s is using all of its share of the gateway's memory".formatted(account.owner)
            : "a message of the %s needs %d MiB of memory, which the gateway does not have free"
                .formatted(account.owner, (wanted >> 20) + 1);
      }
    }

    /**
     * Adds an answer or a notification that is already in memory, and that the client has yet to
     * read. It gives false if the connection has too much unread.
     */
    public boolean keep(long cost) {
      synchronized (Admission.this) {
        if (holders == 0 || account.behindWithReading()) {
          return false;
        }
        addUnread(cost);
        return true;
      }
    }

    /**
     * Adds what judging a call has left in memory. It gives false if the connection's judged calls
     * would hold more than a quarter of what is still free.
     */
    public boolean keepJudged(long cost) {
      synchronized (Admission.this) {
        if (holders == 0 || account.judged + cost > (free - cost) / 4) {
          return false;
        }
        addJudged(cost);
        return true;
      }
    }

    /** Takes off what was kept and has now been written. */
    public void written(long cost) {
      change(() -> addUnread(-Math.min(cost, unread)));
    }

    /** Says that the charge will be released without needing more, so it is worth waiting for. */
    public void leaving() {
      synchronized (Admission.this) {
        count(bytes + unread + judged);
      }
    }

    /** Adds a holder. The memory is free again when every holder has released it. */
    public void retain() {
      synchronized (Admission.this) {
        holders += holders == 0 ? 0 : 1;
      }
    }

    public void release() {
      change(
          () -> {
            if (holders > 0 && --holders == 0) {
              count(0);
              addUnread(-unread);
              addJudged(-judged);
              add(-bytes);
              account.overdraft = account.overdraft == this ? null : account.overdraft;
              pastHalf = pastHalf == this ? null : pastHalf;
            }
          });
    }

    private Decision decide() {
      if (holders == 0) {
        return Decision.REFUSED;
      }
      long more = wanted - bytes;
      if (more == 0) {
        return Decision.GRANTED;
      }
      if (wanted > (account.server ? capacity - share : capacity / 2)) {
        return Decision.REFUSED;
      }
      boolean within = withinShare();
      if (account.behindWithReading() || (!within && !mayOverdraw())) {
        return Decision.WAIT;
      }
      long left = free - more;
      if (left < capacity / 2 && !(within && besideOverdraft() <= left / 8)) {
        if (!account.server) {
          return blocksOtherWaiters() ? Decision.REFUSED : Decision.WAIT;
        }
        if (pastHalf != null && pastHalf.account != account && free < capacity / 2) {
          return Decision.WAIT;
        }
        if (left < share) {
          return left + leaving < share ? Decision.REFUSED : Decision.WAIT;
        }
        pastHalf = this;
      }
      account.overdraft = within ? account.overdraft : this;
      add(more);
      return Decision.GRANTED;
    }

    /** Whether half-read requests hold so much that none of them could ever be finished. */
    private boolean blocksOtherWaiters() {
      return bytes > 0
          && wanted
                  + waiting.keySet().stream()
                      .filter(other -> other != this && !other.account.server)
                      .mapToLong(other -> other.bytes)
                      .sum()
              > capacity / 2;
    }

    private boolean withinShare() {
      return account.overdraft != this && besideOverdraft() <= share;
    }

    /** What the account would hold with this charge grown, not counting its overdraft. */
    private long besideOverdraft() {
      Charge overdraft = account.overdraft;
      return account.held + wanted - bytes - (overdraft == null ? 0 : overdraft.bytes);
    }

    // A message that has the overdraft gives it up once it fits in the share again.
    private boolean mayOverdraw() {
      return account.overdraft == null
          || account.overdraft == this
          || account.held - bytes <= share;
    }

    private void stopWaiting() {
      account.waiters--;
      waitedNanos += nanoTime.getAsLong() - waitingSince;
    }

    private void add(long more) {
      bytes += more;
      account.held += more;
      free -= more;
    }

    private void addUnread(long more) {
      unread += more;
      account.unread += more;
      free -= more;
    }

    private void addJudged(long more) {
      judged += more;
      account.judged += more;
      free -= more;
    }

    private void count(long asLeaving) {
      leaving += asLeaving - counted;
      counted = asLeaving;
    }
  }

  /** Makes a change, and then answers the waiters, oldest first and outside the lock. */
  private void change(Runnable change) {
    List<Runnable> answers = new ArrayList<>();
    synchronized (this) {
      change.run();
      waiting
          .entrySet()
          .removeIf(
              entry -> {
                Decision decision = entry.getKey().decide();
                if (decision == Decision.WAIT) {
                  return false;
                }
                entry.getKey().stopWaiting();
                CompletableFuture<Boolean> answer = entry.getValue();
                return answers.add(() -> answer.complete(decision == Decision.GRANTED));
              });
    }
    answers.forEach(Runnable::run);
  }
}
