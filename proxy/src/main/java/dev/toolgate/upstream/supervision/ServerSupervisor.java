package dev.toolgate.upstream.supervision;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.admission.Admission;
import dev.toolgate.audit.Redactor;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.outbound.OutboundHttp;
import dev.toolgate.sandbox.Confinement;
import dev.toolgate.store.StoreException;
import dev.toolgate.upstream.Instance;
import dev.toolgate.upstream.Notice;
import dev.toolgate.upstream.catalog.Pins;
import dev.toolgate.upstream.catalog.ServerTools;
import dev.toolgate.upstream.link.Deadlines;
import dev.toolgate.upstream.link.TransportEnding;
import dev.toolgate.upstream.oauth.Credentials;
import dev.toolgate.upstream.oauth.ServerGrants;
import dev.toolgate.upstream.session.ServerSession;
import dev.toolgate.upstream.session.ServerUnavailable;
import dev.toolgate.upstream.session.Subscriptions;
import io.modelcontextprotocol.spec.McpSchema;
import io.netty.util.Timeout;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one instance connected and its lists fresh. After a failure, an instance on demand is
 * started again only for a request or a subscription.
 */
final class ServerSupervisor {
  private static final Logger LOG = LoggerFactory.getLogger(ServerSupervisor.class);
  private static final Duration SLOW_START = Duration.ofSeconds(20);
  private static final Duration STABLE = Duration.ofSeconds(10);
  private static final Duration RELIST = Duration.ofMinutes(5);
  private static final Duration RETRY_LIST = Duration.ofSeconds(5);
  private static final Duration BETWEEN_LISTS = Duration.ofMillis(100);

  /** A request does not wait for an attempt that is further off. */
  private static final Duration SOON = Duration.ofSeconds(2);

  private final ServerConfig server;
  private final Instance instance;
  private final CatalogPublisher publisher;
  private final Credentials credentials;
  private final Subscriptions subscriptions;
  private final ServerInventory inventory;
  private final SessionRouter router;
  private final SessionOpener opener;
  private final HealthReport report;
  private final StepRunner steps;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean stopped;
  private volatile boolean signedIn;
  private volatile long retryAt = System.nanoTime();
  private volatile long lastUsed;
  private @Nullable CompletableFuture<Void> demand;
  private SessionOpener.@Nullable OpenSession serving;
  private boolean retryUnasked = true;
  private long began;
  private long relistAt;
  private int failures;

  /** The services that all supervisors share. */
  record Shared(
      CatalogPublisher publisher,
      Pins pins,
      ServerGrants grants,
      OutboundHttp http,
      Admission admission,
      Redactor redactor,
      Clock clock) {}

  ServerSupervisor(
      ServerConfig entry,
      Instance instance,
      ServerTools tools,
      Subscriptions subscriptions,
      Shared shared) {
    server = entry.filled(instance.values());
    this.instance = instance;
    this.subscriptions = subscriptions;
    publisher = shared.publisher();
    credentials = new Credentials(server, instance.user(), shared.grants());
    inventory = new ServerInventory(entry, instance, tools, publisher);
    router =
        new SessionRouter(
            server.name(), inventory, subscriptions, credentials, publisher.mentions());
    opener = new SessionOpener(server, instance, shared, credentials, this::heard);
    Redactor redactor = shared.redactor();
    String user = requireNonNullElse(instance.user(), "");
    report =
        new HealthReport(
            server,
            instance,
            text -> credentials.mask(redactor.mask(redactor.maskerFor(user).apply(text))));
    steps = new StepRunner(server.url() == null ? server.name() : null, this::step);
  }

  Instance instance() {
    return instance;
  }

  SessionRouter router() {
    return router;
  }

  ServerInventory inventory() {
    return inventory;
  }

  Credentials credentials() {
    return credentials;
  }

  Health health() {
    return report.health();
  }

  boolean hasFailed() {
    return health().status() == Health.Status.FAILED;
  }

  CompletableFuture<Void> settled() {
    return report.settled();
  }

  @Nullable Confinement confinement() {
    return opener.confinement();
  }

  long lastUsed() {
    return lastUsed;
  }

  void used(long millis) {
    lastUsed = millis;
  }

  /** Whether a client has a call or a subscription with it, or waits for it. */
  boolean busy() {
    return demanded() || !router.idle() || !subscriptions.isEmpty();
  }

  /** Waits for the previous process of its slot, which may hold a port or a lock. */
  void start(CompletableFuture<Void> after) {
    var unused = after.whenComplete((done, error) -> steps.start());
  }

  /** Completes when the instance is ready, or its next attempt has failed. Does not block. */
  synchronized CompletableFuture<Void> demand() {
    if (stopped || router.ready() || retryAt - System.nanoTime() > SOON.toNanos()) {
      return completedFuture(null);
    }
    if (demand == null) {
      demand = new CompletableFuture<>();
      steps.wake();
    }
    return demand.copy();
  }

  /** Does not block. The future completes when nothing of the instance is left. */
  CompletableFuture<Void> stop(String reason) {
    stopped = true;
    opener.stop(reason);
    steps.wake();
    return ended;
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  void grantChanged() {
    signedIn = true;
    steps.wake();
  }

  synchronized boolean demanded() {
    return demand != null;
  }

  private void answerDemand() {
    CompletableFuture<Void> waiting;
    synchronized (this) {
      waiting = demand;
      demand = null;
    }
    if (waiting != null) {
      waiting.complete(null);
    }
  }

  private void heard(String method, ObjectNode params) {
    subscriptions.heard(method, params);
    if (method.equals(McpSchema.METHOD_NOTIFICATION_RESOURCES_UPDATED)) {
      publisher.resourceUpdated(instance, params);
    } else if (method.equals(McpSchema.METHOD_NOTIFICATION_MESSAGE)) {
      publisher.announce(instance, new Notice.Log(server.name(), params));
    } else if (inventory.heard(method)) {
      steps.wake();
    }
  }

  private void missedNews() {
    inventory.doubtAll();
    steps.wake();
  }

  /** Returns how long to wait for the next step, or null when the instance has ended. */
  private @Nullable Duration step() {
    if (stopped) {
      try {
        router.connect(null);
        publisher.withdrawOwn(instance);
        answerDemand();
        opener.closeAll();
      } finally {
        ended.complete(null);
      }
      return null;
    }
    String reason;
    try {
      return serving == null ? attemptIfDue() : serve(serving);
    } catch (IOException e) {
      reason = String.valueOf(e.getMessage());
    } catch (JdbiException | StoreException e) {
      reason = "the gateway's database failed, so its tools cannot be checked against their pins";
    } catch (RuntimeException | StackOverflowError e) {
      LOG.warn("Server {} could not be handled", instance, e);
      reason = Threads.reason(e);
    }
    if (!stopped) {
      failed(reason);
    }
    return Duration.ZERO;
  }

  private Duration attemptIfDue() throws IOException {
    long left = retryAt - System.nanoTime();
    if (left > 0 && !signedIn) {
      return Duration.ofNanos(left);
    }
    if (!instance.isOrdinary() && !retryUnasked && !busy()) {
      return RELIST;
    }
    Timeout slow = Deadlines.after(SLOW_START, () -> report.slow(SLOW_START));
    try {
      signedIn = false;
      credentials.renew();
      SessionOpener.OpenSession open = opener.connect();
      subscriptions.renew(open.session(), open.info(), this::missedNews);
      inventory.doubtAll();
      inventory.refresh(open);
      router.connect(open);
      report.ready(open.info().revision(), credentials.missing());
      credentials.accepted();
      serving = open;
      began = System.nanoTime();
      relistAt = began + RELIST.toNanos();
      open.session().whenEnded(steps::wake);
    } finally {
      slow.cancel();
    }
    answerDemand();
    return Duration.ZERO;
  }

  private void failed(String reason) {
    boolean served = serving != null;
    serving = null;
    ServerSession session = opener.latest();
    TransportEnding ending = session == null ? null : session.ending();
    boolean unauthorized = ending != null && ending.kind() == TransportEnding.Kind.UNAUTHORIZED;
    boolean mayRefresh = ending != null && unauthorized && credentials.rejected(ending.challenge());
    int earlier = failures++;
    retryUnasked = mayRefresh || (served && session != null && router.reopens(session));
    if (retryUnasked) {
      retryIn(Math.min(earlier, 10) * 100L);
    } else {
      boolean keyRefused = unauthorized && credentials.usesOwnKey();
      report.failed(
          keyRefused ? "the server refused the credentials in its settings (HTTP 401)" : reason,
          session == null ? "" : session.transport().errorOutput(),
          (unauthorized
                  && (server.template().ownCredential()
                      || (!keyRefused && credentials.maySignIn())))
              || (!served && credentials.lackedScope()));
      router.connect(null);
      // A URL is retried soonest, since starting a process costs more and refused credentials
      // seldom become valid.
      long longest = unauthorized ? 60_000 : server.url() != null ? 8000 : 30_000;
      retryIn(Math.min(longest, 250L << Math.min(earlier, 8)));
      if (!served) {
        answerDemand();
      }
    }
    opener.retire();
  }

  private void retryIn(long millis) {
    retryAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
  }

  /** Does what is due on an open session. Throws when that has ended. */
  private Duration serve(SessionOpener.OpenSession open) throws ServerUnavailable {
    if (System.nanoTime() - began > STABLE.toNanos()) {
      failures = 0;
    }
    TransportEnding ending = open.session().ending();
    if (ending != null) {
      throw new ServerUnavailable(ending.reason());
    }
    if (signedIn) {
      signedIn = false;
      credentials.reload();
      report.ready(open.info().revision(), credentials.missing());
    }
    Duration pause = credentials.renewIfDue(Duration.ofNanos(relistAt - System.nanoTime()));
    // The lists are read again regularly, since not every server announces changes, and a hung
    // one cannot.
    if (relistAt - System.nanoTime() <= 0) {
      inventory.doubtAll();
    }
    if (!inventory.stale()) {
      return pause;
    }
    relistAt = System.nanoTime() + (refreshed(open) ? RELIST : RETRY_LIST).toNanos();
    LockSupport.parkNanos(BETWEEN_LISTS.toNanos());
    return Duration.ZERO;
  }

  /**
   * A server that fails to list while it works for a client may just be busy, and is left alone.
   */
  private boolean refreshed(SessionOpener.OpenSession open) throws ServerUnavailable {
    try {
      inventory.refresh(open);
      return true;
    } catch (ServerUnavailable e) {
      if (e.code() == 0 && open.session().idle()) {
        throw e;
      }
    } catch (JdbiException | StoreException e) {
      LOG.warn(
          "Server {}: its changed tools cannot be checked against their pins for now", instance);
    }
    return false;
  }
}
