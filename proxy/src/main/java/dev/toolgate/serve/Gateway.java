package dev.toolgate.serve;

import static java.util.Objects.requireNonNull;

import dev.toolgate.approval.Waits;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.Config;
import dev.toolgate.config.TlsConfig;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.endpoint.Drain;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.store.Database;
import dev.toolgate.store.Sealer;
import io.github.bucket4j.TimeMeter;
import io.micronaut.context.ApplicationContext;
import io.micronaut.http.ssl.CertificateProvider;
import io.micronaut.runtime.server.EmbeddedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** A running gateway. */
public final class Gateway implements AutoCloseable {
  /** How long calls in flight get to finish at a shutdown. */
  private static final Duration DRAIN_TIME = Duration.ofSeconds(15);

  private final Database database;
  private final ApplicationContext context;

  private Gateway(Database database, ApplicationContext context) {
    this.database = database;
    this.context = context;
  }

  /**
   * Opens the database, starts the upstream servers and listens.
   *
   * @param monotonic times rate limits, so that setting the clock does not affect them
   */
  public static Gateway start(StartOptions options, Clock clock, TimeMeter monotonic) {
    Config config = options.config();
    checkAddress(config);
    Threads.start("descriptors", DescriptorTable::grow);
    Database database = Database.openToServe(config.dataDir(), config.database());
    ApplicationContext context = null;
    try {
      Sealer sealer = Sealer.open(config.dataDir(), config.secretKey()).checkedAgainst(database);
      context =
          ApplicationContext.builder()
              .deduceEnvironment(false)
              .enableDefaultPropertySources(false)
              .environmentPropertySource(false)
              .bootstrapEnvironment(false)
              .banner(false)
              .properties(HttpSettings.of(config))
              .singletons(options, database, sealer)
              .build();
      context.registerSingleton(Clock.class, clock);
      context.registerSingleton(TimeMeter.class, monotonic);
      context.start();
      checkCertificate(context, config);
      context.getBean(EmbeddedServer.class).start();
      return new Gateway(database, context);
    } catch (RuntimeException e) {
      if (context != null) {
        context.close();
      }
      database.close();
      throw e;
    }
  }

  // Before anything starts, so that a second gateway does not disturb the first one's data.
  private static void checkAddress(Config config) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(config.host(), config.port()));
    } catch (IOException e) {
      if (RunningGateway.answersFor(config)) {
        throw new StartFailure(
            "Toolgate is already running at %s, and one gateway serves several projects. To add this directory, run `%s connect CLIENT --project` in it."
                .formatted(config.publicUrl(), Greeting.launcher()));
      }
      throw new StartFailure(
          "cannot listen on "
              + config.host()
              + ":"
              + config.port()
              + ": "
              + e.getMessage()
              + ". Stop what is using it, or change `listen` in "
              + config.file());
    }
  }

  private static void checkCertificate(ApplicationContext context, Config config) {
    TlsConfig tls = config.tls();
    try {
      if (tls != null) {
        Mono.from(context.getBean(CertificateProvider.class).getKeyStore()).block();
      }
    } catch (RuntimeException e) {
      throw new ConfigException(
          config.file()
              + ": tls: expected a PEM certificate chain in "
              + requireNonNull(tls).certificate()
              + " and its unencrypted PEM key in "
              + tls.key());
    }
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  @Override
  public void close() {
    bean(HealthRoute.class).stopping();
    bean(Waits.class).close();
    bean(Drain.class).drain(DRAIN_TIME);
    context.close();
    database.close();
  }
}
