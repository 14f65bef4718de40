package dev.toolgate.gate.call;

import dev.toolgate.admission.Admission;
import dev.toolgate.admission.Lane;
import dev.toolgate.config.ServerConfig;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Chooses where work on a call runs. What is quick stays on the event loop, since a change of
 * thread would cost more than the work. The rest takes its turn in its connection's lane.
 */
@Singleton
public final class CallScheduler {
  private static final long LARGE = 32 << 10;

  // A short command can be slow to judge too. Each slow one adds twenty times its duration to its
  // connection's debt, which time pays off, so that a stray one moves nobody off the event loop.
  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int DEBT_FACTOR = 20;
  private static final long TOLERATED_DEBT = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long MOST_DEBT = TimeUnit.SECONDS.toNanos(1);

  private final Admission admission;
  private final LongSupplier nanos;
  private final LongSupplier cpuNanos;
  private final Map<String, Long> inDebtUntil = new ConcurrentHashMap<>();

  @Inject
  CallScheduler(Admission admission) {
    this(admission, System::nanoTime, ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);
  }

  CallScheduler(Admission admission, LongSupplier nanos, LongSupplier cpuNanos) {
    this.cpuNanos = cpuNanos;
    this.admission = admission;
    this.nanos = nanos;
  }

  /** Runs work that judges a call to the server before it returns its Mono. */
  public <T> Mono<T> judge(Request request, ServerConfig server, Supplier<Mono<T>> work) {
    return judge(request, usesDisk(server), work);
  }

  /**
   * The same for work that takes the call through the firewall, which may have SQL to parse or
   * words to expand.
   */
  public <T> Mono<T> judge(Call call, Supplier<Mono<T>> work) {
    return judge(call.request(), usesDisk(call.server()) || call.action().mayTakeLong(), work);
  }

  private <T> Mono<T> judge(Request request, boolean blocks, Supplier<Mono<T>> work) {
    String connection = request.connection().name();
    Long until = inDebtUntil.get(connection);
    long debt = until == null ? 0 : until - nanos.getAsLong();
    return run(
        request,
        debt > TOLERATED_DEBT || blocks || isLarge(request),
        () -> timed(connection, debt > 0, work));
  }

  /**
   * Runs the screening of a call's reply, which has the given cost. Screening looks paths up to
   * take hidden ones out of a listing, and may record the call's arguments.
   */
  public <T> Mono<T> screen(Call call, long cost, Supplier<Mono<T>> work) {
    boolean looksUp = usesDisk(call.server()) && call.action().spec().lists();
    return run(call.request(), looksUp || cost > LARGE || isLarge(call.request()), work);
  }

  /** Runs work that is always too long for an event loop. */
  public <T> Mono<T> inTurn(Request request, Supplier<T> work) {
    return run(request, true, () -> Mono.just(work.get()));
  }

  /** Where to write the request out for its server. */
  public Executor sender(Request request) {
    return isLarge(request) ? lane(request) : request.client().executor();
  }

  private <T> Mono<T> run(Request request, boolean inLane, Supplier<Mono<T>> work) {
    Mono<T> here = Mono.defer(() -> Errors.asExceptions(work));
    if (!inLane) {
      return here;
    }
    return Mono.defer(
        () -> Lane.isCurrent() ? here : here.subscribeOn(Schedulers.fromExecutor(lane(request))));
  }

  /**
   * Elapsed time also counts a busy machine's delays, so it only starts a debt. Processor time,
   * which is dearer to read, adds to it.
   */
  private <T> T timed(String connection, boolean inDebt, Supplier<T> work) {
    LongSupplier clock = inDebt ? cpuNanos : nanos;
    long start = clock.getAsLong();
    T result = work.get();
    long used = clock.getAsLong() - start;
    if (used > QUICK_NANOS) {
      long now = nanos.getAsLong();
      inDebtUntil.compute(
          connection,
          (name, until) -> {
            long debt = until == null ? 0 : Math.max(0, until - now);
            return now + Math.min(debt + DEBT_FACTOR * used, inDebt ? MOST_DEBT : TOLERATED_DEBT);
          });
    }
    return result;
  }

  private Lane lane(Request request) {
    return admission.connection(request.connection().name()).lane(request.client().cost());
  }

  /** An approval's arguments come from the database, so the message's size says nothing of them. */
  private static boolean isLarge(Request request) {
    return request.client().cost() > LARGE || request.approval() != null;
  }

  private static boolean usesDisk(ServerConfig server) {
    return server.local() || server.ceiling() != null;
  }
}
