package dev.toolgate.upstream.supervision;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.read.Durations;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.sandbox.Confinement;
import dev.toolgate.store.StoreException;
import dev.toolgate.upstream.Instance;
import dev.toolgate.upstream.InstanceSlot;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.Permit;
import dev.toolgate.upstream.Placement;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Unready;
import dev.toolgate.upstream.catalog.ServerOffer;
import dev.toolgate.upstream.catalog.ServerTools;
import dev.toolgate.upstream.session.Subscriptions;
import io.modelcontextprotocol.spec.McpSchema;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The instances of one entry: the ordinary one unless it is a template, and those that were asked
 * for, until they are idle. Methods do not block, unless they say so.
 */
final class ServerInstances {
  private static final Logger LOG = LoggerFactory.getLogger(ServerInstances.class);

  private final ServerConfig server;
  private final ServerSupervisor.Shared shared;
  private final TemplateValues values;
  private final ServerTools tools;
  private final boolean ownCredential;
  private final Map<InstanceSlot, ServerSupervisor> running = new ConcurrentHashMap<>();

  /** The instances that have left their slots, and have not ended yet. */
  private final Set<ServerSupervisor> leaving = ConcurrentHashMap.newKeySet();

  /** Subscriptions outlast an instance and an entry, since a client subscribes only once. */
  private final Map<InstanceSlot, Subscriptions> subscriptions;

  private final CompletableFuture<Void> restored = new CompletableFuture<>();
  private final CompletableFuture<Void> begun;
  private volatile boolean onlyTools;
  private boolean stopped;

  /**
   * @param previous the instances of the server's previous entry, if any
   * @param after completes when the processes of that entry have ended
   */
  ServerInstances(
      ServerConfig server,
      ServerSupervisor.Shared shared,
      TemplateValues values,
      @Nullable ServerInstances previous,
      CompletableFuture<Void> after) {
    this.server = server;
    this.shared = shared;
    this.values = values;
    ownCredential = server.template().ownCredential();
    tools = new ServerTools(server, shared.pins(), shared.publisher()::publish);
    subscriptions = previous == null ? new ConcurrentHashMap<>() : previous.subscriptions;
    begun = CompletableFuture.allOf(after, restored);
    if (!server.template().onDemand()) {
      launch(Instance.ordinary(server.name()));
    }
    Threads.start(server.name(), this::restore);
  }

  private void restore() {
    try {
      tools.restore();
    } catch (JdbiException | StoreException e) {
      LOG.debug("Server {}: its last known tools could not be read", server.name());
    } finally {
      restored.complete(null);
    }
  }

  ServerConfig server() {
    return server;
  }

  Collection<ServerSupervisor> all() {
    return running.values();
  }

  @Nullable ServerSupervisor find(Instance instance) {
    ServerSupervisor found = running.get(InstanceSlot.of(instance));
    return found != null && found.instance().equals(instance) ? found : null;
  }

  /** Completes when the entry is no longer starting. */
  CompletableFuture<Void> settled() {
    ServerSupervisor ordinary = running.get(InstanceSlot.ORDINARY);
    return ordinary == null ? restored : ordinary.settled();
  }

  /**
   * A template is as well as its best instance. One user's refused credential says nothing of it.
   */
  Health health() {
    ServerSupervisor ordinary = running.get(InstanceSlot.ORDINARY);
    if (ordinary != null) {
      return ordinary.health();
    }
    List<Health.Status> bestFirst =
        List.of(Health.Status.READY, Health.Status.STARTING, Health.Status.FAILED);
    return all().stream()
        .map(each -> each.health())
        .filter(health -> !(health.signInNeeded() && ownCredential))
        .min(Comparator.comparing(health -> bestFirst.indexOf(health.status())))
        .orElse(restored.isDone() ? Health.IDLE : Health.STARTING);
  }

  /** The instances on demand, the last used first. */
  List<InstanceView> views() {
    return all().stream()
        .filter(each -> !each.instance().isOrdinary())
        .map(
            each ->
                new InstanceView(
                    each.instance().user(),
                    each.instance().sandbox() == null
                        ? each.instance().workspace()
                        : each.instance().sandbox().workspace(),
                    each.instance().sandbox() != null,
                    each.health(),
                    Instant.ofEpochMilli(each.lastUsed())))
        .sorted(Comparator.comparing(InstanceView::lastUsed).reversed())
        .toList();
  }

  /** As {@link Upstreams#start}. */
  CompletableFuture<Void> demand(Instance instance) {
    ServerSupervisor found = find(instance);
    Confinement confinement = found == null ? null : found.confinement();
    if (found == null
        || confinement == null
        || !found.router().ready()
        || confinement.certainlyCurrent()) {
      return instance.isOrdinary() ? completedFuture(null) : started(instance);
    }
    // A file that has come since the start is guarded only by a new sandbox.
    return Mono.fromRunnable(
            () -> {
              if (confinement.outdated()) {
                retire(found);
              }
            })
        .subscribeOn(Schedulers.boundedElastic())
        .toFuture()
        .thenCompose(checked -> started(instance));
  }

  private CompletableFuture<Void> started(Instance instance) {
    ServerSupervisor supervisor = acquire(instance);
    return supervisor == null ? completedFuture(null) : supervisor.demand();
  }

  @Nullable Unready unready(Instance instance, @Nullable Tool tool) {
    ServerSupervisor supervisor = find(instance);
    if (supervisor != null && supervisor.router().ready()) {
      String objection = tool == null ? null : supervisor.inventory().objection(tool);
      return objection == null ? null : Unready.because(objection);
    }
    if (supervisor == null && !instance.isOrdinary() && !fits(instance)) {
      return Unready.because(
          "the server's entry, or your own values for it, changed while the call was being checked");
    }
    if (supervisor == null && full()) {
      return Unready.because(
          "the server %s is at its limit of %d instances; one stops when it has been idle for %s, and an admin can raise maxInstances"
              .formatted(
                  server.name(),
                  server.template().maxInstances(),
                  Durations.format(server.template().idleTimeout())));
    }
    if (supervisor != null && ownCredential && supervisor.health().signInNeeded()) {
      return new Unready(
          "the server " + server.name() + " refused the credential of " + instance.user(), true);
    }
    Health health = supervisor == null ? Health.IDLE : supervisor.health();
    if (instance.sandbox() != null
        && health.error() != null
        && health().status() == Health.Status.READY) {
      return new Unready(
          health.error() + health.output().lines().findFirst().map(line -> ": " + line).orElse(""),
          false,
          true);
    }
    return notRunning(server.name());
  }

  static Unready notRunning(String server) {
    return Unready.because(
        "the server " + server + " is not running; an admin can see why with `toolgate servers`");
  }

  /** As {@link Upstreams#unlisted}. */
  boolean unlisted(Instance instance, ListKind list) {
    ServerSupervisor supervisor = find(instance);
    // An instance that has failed, or hung, must not hold up everyone's lists while it is tried
    // again.
    if (supervisor != null && supervisor.demanded() && supervisor.hasFailed()) {
      return false;
    }
    return list == ListKind.TOOLS
        ? !tools.hasListed(InstanceSlot.of(instance))
        : !onlyTools && (supervisor == null || !supervisor.router().ready());
  }

  CompletableFuture<Outcome> forward(Permit permit, Downstream client) {
    if (permit.method().equals(McpSchema.METHOD_RESOURCES_UNSUBSCRIBE)) {
      return unsubscribe(permit, client);
    }
    ServerSupervisor supervisor = find(permit.instance());
    if (supervisor == null) {
      return completedFuture(
          new Outcome.NotSent(
              "the server's instance was stopped while the call was being checked"));
    }
    CompletableFuture<Outcome> outcome = supervisor.router().forward(permit, client);
    return permit.instance().isOrdinary()
        ? outcome
        : outcome.whenComplete((done, error) -> supervisor.used(shared.clock().millis()));
  }

  /** The slot's instance may have been replaced or stopped since the client subscribed. */
  private CompletableFuture<Outcome> unsubscribe(Permit permit, Downstream client) {
    InstanceSlot slot = InstanceSlot.of(permit.instance());
    ServerSupervisor supervisor = running.get(slot);
    return supervisor != null
        ? supervisor.router().forward(permit, client)
        : subscriptions.getOrDefault(slot, new Subscriptions()).forget(permit).toFuture();
  }

  /**
   * Stops the instances that are idle or whose values have changed, and starts those that have
   * subscribers.
   */
  void sweep() {
    long idleSince = shared.clock().millis() - server.template().idleTimeout().toMillis();
    for (ServerSupervisor each : all()) {
      if (each.instance().isOrdinary()) {
        continue;
      }
      ServerOffer offer = each.inventory().offer();
      if (offer != null) {
        onlyTools = !offer.readable() && offer.prompts().isEmpty();
      }
      Instance now = values.now(server, each.instance());
      if (now == null) {
        subscriptions.remove(InstanceSlot.of(each.instance()));
      }
      if (!each.instance().equals(now)) {
        retire(each);
      } else if (each.lastUsed() <= idleSince) {
        retireIfIdle(each, idleSince);
      }
    }
    subscriptions.keySet().forEach(this::resubscribe);
  }

  /** Blocks. */
  void pinsMoved() {
    tools.pinsMoved().forEach(this::retireIn);
  }

  /** The future completes when nothing of any instance is left. */
  synchronized CompletableFuture<Void> stop(String reason) {
    stopped = true;
    return CompletableFuture.allOf(
        Stream.concat(
                Stream.of(begun),
                Stream.concat(all().stream(), leaving.stream()).map(each -> each.stop(reason)))
            .toArray(CompletableFuture<?>[]::new));
  }

  /** The instance's supervisor, which is new if there was none. Null if there can be none. */
  private synchronized @Nullable ServerSupervisor acquire(Instance instance) {
    ServerSupervisor supervisor = find(instance);
    if (supervisor == null && !stopped && fits(instance)) {
      retireIn(InstanceSlot.of(instance));
      if (full()) {
        all().stream()
            .filter(each -> !each.instance().isOrdinary() && !each.busy() && each.hasFailed())
            .findAny()
            .ifPresent(this::retire);
      }
      supervisor = full() ? null : launch(instance);
    }
    if (supervisor != null) {
      supervisor.used(shared.clock().millis());
    }
    return supervisor;
  }

  /** A call may have been placed under an earlier entry, or with a secret that is gone since. */
  private boolean fits(Instance instance) {
    return (instance.sandbox() == null || server.command() != null)
        && instance.equals(values.now(server, instance));
  }

  private boolean full() {
    return running.size() - (running.containsKey(InstanceSlot.ORDINARY) ? 1 : 0)
        >= server.template().maxInstances();
  }

  private ServerSupervisor launch(Instance instance) {
    InstanceSlot slot = InstanceSlot.of(instance);
    ServerSupervisor supervisor =
        new ServerSupervisor(
            server,
            instance,
            tools,
            subscriptions.computeIfAbsent(slot, unused -> new Subscriptions()),
            shared);
    running.put(slot, supervisor);
    // A predecessor that is still finishing a call is not waited for.
    Stream<CompletableFuture<Void>> predecessors =
        leaving.stream()
            .filter(each -> InstanceSlot.of(each.instance()).equals(slot) && each.router().idle())
            .map(ServerSupervisor::ended);
    supervisor.start(
        CompletableFuture.allOf(
            Stream.concat(Stream.of(begun), predecessors).toArray(CompletableFuture<?>[]::new)));
    return supervisor;
  }

  private synchronized void retireIfIdle(ServerSupervisor supervisor, long idleSince) {
    if (supervisor.lastUsed() <= idleSince && !supervisor.busy()) {
      retire(supervisor);
    }
  }

  private void retireIn(InstanceSlot slot) {
    Optional.ofNullable(running.get(slot)).ifPresent(this::retire);
  }

  /** Takes an instance out of its slot, and stops it once its calls have their outcomes. */
  private synchronized void retire(ServerSupervisor supervisor) {
    InstanceSlot slot = InstanceSlot.of(supervisor.instance());
    if (!running.remove(slot, supervisor)) {
      return;
    }
    leaving.add(supervisor);
    var unused = supervisor.ended().thenRun(() -> left(supervisor, slot));
    supervisor
        .router()
        .drained()
        .subscribe(
            null,
            null,
            () -> {
              var ignored = supervisor.stop("the server's instance was stopped");
            });
  }

  /** Runs on the thread of the instance that has ended, and may block. */
  private void left(ServerSupervisor supervisor, InstanceSlot slot) {
    leaving.remove(supervisor);
    boolean staysListed =
        server.template().onDemand() && values.now(server, supervisor.instance()) != null;
    if (!staysListed && !running.containsKey(slot)) {
      tools.forget(slot);
    }
  }

  private synchronized void resubscribe(InstanceSlot slot) {
    Subscriptions held = subscriptions.get(slot);
    if (held == null || running.containsKey(slot)) {
      return;
    }
    if (held.isEmpty()) {
      subscriptions.remove(slot);
    } else if (server.template().onDemand()) {
      Placement placed = values.of(server, requireNonNullElse(slot.user(), ""), slot.workspace());
      Instance instance = placed.instance().in(slot.sandbox());
      if (InstanceSlot.of(instance).equals(slot)) {
        acquire(instance);
      }
    }
  }
}
