package dev.toolgate.upstream.supervision;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.toolgate.audit.Redactor;
import dev.toolgate.config.Config;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Signals;
import dev.toolgate.upstream.Catalog;
import dev.toolgate.upstream.Notice;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.Permit;
import dev.toolgate.upstream.Upstreams;
import dev.toolgate.upstream.catalog.Pins;
import dev.toolgate.upstream.http.UpstreamHttpClient;
import dev.toolgate.upstream.link.ByteBudget;
import dev.toolgate.upstream.oauth.ServerGrants;
import io.micronaut.context.annotation.Context;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** Runs the servers that the configuration names, each by itself, and follows its changes. */
@Context
public final class SupervisedUpstreams implements Upstreams, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SupervisedUpstreams.class);
  private static final int START_SECONDS = 10;
  private static final int STOP_SECONDS = 10;

  private final CatalogPublisher directory = new CatalogPublisher();
  private final ServerSupervisor.Shared shared;
  private final Settings settings;
  private final Map<String, ServerSupervisor> keepers = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<Void>> stopping = new HashMap<>();
  private final CompletableFuture<Void> started;
  private boolean closed;

  SupervisedUpstreams(
      Settings settings,
      Pins pins,
      ServerGrants grants,
      UpstreamHttpClient wire,
      Redactor redactor) {
    this.settings = settings;
    shared =
        new ServerSupervisor.Shared(
            directory,
            pins,
            grants,
            wire,
            new ByteBudget(32 << 20, Duration.ofSeconds(60)),
            redactor);
    pins.listen(server -> named(server).forEach(keeper -> keeper.inventory().pinsMoved()));
    grants.listen(server -> named(server).forEach(ServerSupervisor::grantChanged));
    settings.listen(config -> follow());
    follow();
    started =
        CompletableFuture.allOf(
                keepers.values().stream()
                    .map(keeper -> keeper.report().settled())
                    .toArray(CompletableFuture<?>[]::new))
            .completeOnTimeout(null, START_SECONDS, TimeUnit.SECONDS);
  }

  private Stream<ServerSupervisor> named(String server) {
    return server.equals(Signals.ALL)
        ? keepers.values().stream()
        : Stream.ofNullable(keepers.get(server));
  }

  private synchronized void follow() {
    if (closed) {
      return;
    }
    Config config = settings.current();
    Map<String, ServerSupervisor> outdated = new HashMap<>(keepers);
    outdated
        .values()
        .removeIf(
            keeper ->
                config.servers().containsKey(keeper.server().name())
                    && config
                        .servers()
                        .get(keeper.server().name())
                        .digest()
                        .equals(keeper.server().digest()));
    stopping.values().removeIf(CompletableFuture::isDone);
    outdated.keySet().forEach(name -> stop(name, "the server's entry was changed or removed"));
    directory.configure(config);
    for (ServerConfig server : config.servers().values()) {
      if (!server.disabled() && !keepers.containsKey(server.name())) {
        ServerSupervisor keeper = new ServerSupervisor(server, shared, outdated.get(server.name()));
        keepers.put(server.name(), keeper);
        keeper.start(stopping.getOrDefault(server.name(), completedFuture(null)));
      }
    }
  }

  private void stop(String name, String reason) {
    stopping.put(name, requireNonNull(keepers.remove(name)).stop(reason));
  }

  public Health health(ServerConfig server) {
    ServerSupervisor keeper = keepers.get(server.name());
    return server.disabled()
        ? Health.DISABLED
        : keeper == null ? Health.STARTING : keeper.report().health();
  }

  /** The {@code WWW-Authenticate} header with which the server last refused the gateway, or "". */
  public String challenge(String server) {
    ServerSupervisor keeper = keepers.get(server);
    return keeper == null ? "" : keeper.credentials().challenge();
  }

  @Override
  public Catalog catalog() {
    return directory.snapshot();
  }

  @Override
  public boolean ready(String server) {
    ServerSupervisor keeper = keepers.get(server);
    return keeper != null && keeper.switchboard().ready();
  }

  @Override
  public Mono<Outcome> forward(Permit permit, Downstream client) {
    return Mono.fromFuture(() -> send(permit, client), true).cache();
  }

  private CompletableFuture<Outcome> send(Permit permit, Downstream client) {
    ServerSupervisor keeper = keepers.get(permit.server());
    if (keeper == null) {
      return completedFuture(new Outcome.NotSent("the server has been removed or disabled"));
    }
    try {
      return keeper.switchboard().forward(permit, client).exceptionally(SupervisedUpstreams::broke);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      return completedFuture(broke(e));
    }
  }

  private static Outcome broke(Throwable error) {
    LOG.error("A request could not be forwarded", error);
    return new Outcome.Unknown("the gateway failed while forwarding it");
  }

  @Override
  public void rootsChanged(String session) {
    keepers.values().forEach(keeper -> keeper.switchboard().rootsChanged(session));
  }

  @Override
  public void listen(Consumer<Notice> listener) {
    directory.listen(listener);
  }

  @Override
  public Mono<Void> started() {
    return started.isDone() ? Mono.empty() : Mono.fromFuture(started, true);
  }

  /** Ends every server's processes. Calls still in flight get an unknown outcome. */
  @PreDestroy
  @Override
  public void close() {
    CompletableFuture<Void> all;
    synchronized (this) {
      closed = true;
      List.copyOf(keepers.keySet()).forEach(name -> stop(name, "the gateway is shutting down"));
      all = CompletableFuture.allOf(stopping.values().toArray(CompletableFuture<?>[]::new));
    }
    all.completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS).join();
  }
}
