package dev.toolgate.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.toolgate.access.FirstStart;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.config.WithoutSecrets;
import dev.toolgate.config.read.Durations;
import dev.toolgate.origin.Urls;
import dev.toolgate.store.Database;
import dev.toolgate.store.StoreException;
import dev.toolgate.text.Visible;
import dev.toolgate.tuning.Replay;
import dev.toolgate.tuning.ReplayReport;
import dev.toolgate.tuning.Suggester;
import dev.toolgate.tuning.Suggestion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code toolgate policy}. It starts no server, calls no model, and runs nothing that it is given.
 */
@Command(name = "policy", description = "Tests and tunes policies before they take effect.")
final class PolicyCommand {
  private static final int BAR = 30;

  @Command(
      description =
          "Judges cases, names each that gets another verdict than it expects, and then exits 1.")
  int test(
      @Mixin ConfigOption file,
      @Option(
              names = "--policy",
              paramLabel = "NAME",
              description = "For cases that name none. Default: as for check.")
          @Nullable String policy,
      @Parameters(
              paramLabel = "CASES",
              arity = "1..*",
              description = "JSON lines as for check --batch, each with expect.")
          List<Path> cases) {
    WithoutSecrets partial = new WithoutSecrets(file.file(), System.getenv());
    CheckInput input =
        partial.lacksAny() ? CheckInput.of(partial.load(), List.of()) : CheckInput.of(file.load());
    input.config().warnings().forEach(warning -> System.err.println("warning: " + warning));
    PolicyCases run =
        new PolicyCases(input, policy == null ? FirstStart.policy(input.config()) : policy);
    cases.forEach(run::judge);
    return run.conclude();
  }

  @Command(
      description =
          "Shows which recorded calls the file's policies would decide otherwise. The gateway need not run.")
  void replay(
      @Mixin ConfigOption file,
      @Option(
              names = "--since",
              paramLabel = "TIME",
              defaultValue = "7d",
              description = "How far back. Default: 7d.")
          String since,
      @Option(
              names = "--policy",
              paramLabel = "NAME",
              description = "Only the calls that this policy would judge.")
          @Nullable String policy) {
    Instant start = Instant.now().minus(length(since));
    ReplayReport report =
        withLog(
            ConfigFile.loadCandidate(file.file(), System.getenv()),
            (input, database) -> {
              if (policy != null) {
                input.policy(policy);
              }
              return new Replay(input.config(), input.trials().tools(), policy, start)
                  .run(database, Long.MAX_VALUE, progressBar());
            });
    for (ReplayReport.Group group : report.groups()) {
      ReplayReport.Shift shift = group.shift();
      System.out.println(
          Visible.line(
              "%d x %s: %s -> %s (policy %s, rule %s)"
                  .formatted(
                      group.calls(),
                      shift.tool(),
                      shift.from(),
                      shift.to(),
                      shift.policy(),
                      shift.rule())));
      group.examples().forEach(example -> System.out.println("    " + example));
    }
    System.out.println(report.summary());
  }

  @Command(
      description =
          "Suggests narrow rules for what people keep approving. With TOOLGATE_USER_TOKEN and no --config, it asks the running gateway.")
  void suggest(
      @Mixin ConfigOption file,
      @Option(
              names = "--since",
              paramLabel = "TIME",
              defaultValue = "30d",
              description = "How far back. Default: 30d.")
          String since) {
    Instant start = Instant.now().minus(length(since));
    List<Suggestion> all =
        file.given() || System.getenv("TOOLGATE_USER_TOKEN") == null
            ? withLog(
                file.load(),
                (input, database) ->
                    new Suggester(input.config(), input.trials().tools()).run(database, start))
            : ApiClient.fromEnvironment().list("/suggestions?since=" + Urls.encode(since)).stream()
                .map(item -> new ObjectMapper().convertValue(item, Suggestion.class))
                .toList();
    for (Suggestion each : all) {
      System.out.println(
          "# In the policy "
              + Visible.line(each.policy())
              + ", this would have saved "
              + each.saved()
              + " questions, such as:");
      each.examples().forEach(example -> System.out.println("#   " + Visible.line(example)));
      System.out.println(Visible.of(each.yaml()));
    }
    System.err.println(
        all.isEmpty()
            ? "Nothing to suggest: no narrow rule would have saved three questions."
            : "Paste a rule into its policy, or add it in the console, under Policies.");
  }

  private static <T> T withLog(Config file, BiFunction<CheckInput, Database, T> work) {
    if (file.database() == null && !Files.exists(file.dataDir().resolve("toolgate.db"))) {
      throw new Failure(
          2,
          "there is no audit log in "
              + file.dataDir()
              + "; give the file the gateway's dataDir or database");
    }
    try (Database database = Database.openToRead(file.dataDir(), file.database())) {
      CheckInput input = CheckInput.of(file, database);
      input.config().warnings().forEach(warning -> System.err.println("warning: " + warning));
      return work.apply(input, database);
    } catch (StoreException | JdbiException e) {
      throw new Failure(2, "cannot read the audit log: " + Threads.reason(e));
    }
  }

  private static Duration length(String text) {
    Duration length = Durations.parse(text.strip());
    if (length == null) {
      throw new Failure(2, "--since: expected a length of time, such as 7d or 12h");
    }
    return length;
  }

  /** Without a terminal, progress only adds to its line, which keeps a log readable. */
  private static DoubleConsumer progressBar() {
    AtomicInteger drawn = new AtomicInteger(-1);
    boolean terminal = Terminal.present();
    return share -> {
      int filled = (int) (share * BAR);
      int before = drawn.getAndSet(filled);
      String start = "Replaying [";
      if (terminal) {
        System.err.print(
            "\r"
                + start
                + "#".repeat(filled)
                + " ".repeat(BAR - filled)
                + "] "
                + (int) (share * 100)
                + "%"
                + (share < 1 ? "" : "\n"));
      } else {
        System.err.print(
            (before < 0 ? start : "")
                + "#".repeat(filled - Math.max(0, before))
                + (share < 1 ? "" : "] 100%\n"));
      }
      System.err.flush();
    };
  }
}
