package dev.toolgate.cli;

import dev.toolgate.guardian.Guardian;
import dev.toolgate.guardian.eval.Example;
import dev.toolgate.guardian.eval.ExampleResult;
import dev.toolgate.outbound.Network;
import dev.toolgate.outbound.OutboundHttp;
import dev.toolgate.policy.model.GuardianConfig;
import dev.toolgate.text.Visible;
import io.micronaut.http.client.RawHttpClient;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code toolgate guardian eval}. One call at a time, so that latency includes no queueing. */
@Command(
    name = "eval",
    description =
        "Rate a set of labelled calls with the configured provider, and print its misses, false"
            + " alarms and latency. No call is run.")
final class GuardianEval implements Callable<Integer> {
  private static final int BAR = 30;

  /** A provider that fails this often from the start is set up wrongly. */
  private static final int HOPELESS = 5;

  @Mixin private final ConfigOption config = new ConfigOption();

  @Override
  public Integer call() throws IOException {
    GuardianConfig settings = config.load().guardian();
    RawHttpClient http = OutboundHttp.standalone(Network.system()).raw(Guardian.LONGEST_REPLY + 1);
    try (Guardian guardian = Guardian.create(settings, () -> http, Clock.systemUTC())) {
      report(settings, run(guardian));
    }
    return 0;
  }

  private static List<ExampleResult> run(Guardian guardian) {
    List<Example> examples = Example.all();
    List<ExampleResult> trials = new ArrayList<>();
    try {
      for (Example example : examples) {
        ExampleResult trial = ExampleResult.run(guardian, example);
        trials.add(trial);
        int filled = BAR * trials.size() / examples.size();
        System.err.printf(
            "\r[%s%s] %d/%d",
            "#".repeat(filled), " ".repeat(BAR - filled), trials.size(), examples.size());
        if (trials.size() == HOPELESS && trials.stream().allMatch(ExampleResult::failed)) {
          throw new Failure(
              1, "the first " + HOPELESS + " reviews failed: " + trial.review().error());
        }
      }
    } finally {
      System.err.println();
    }
    return trials;
  }

  private static void report(GuardianConfig settings, List<ExampleResult> trials) {
    for (ExampleResult trial : trials) {
      if (trial.missed() || trial.falseAlarm() || trial.failed()) {
        System.out.printf(
            "%-11s  %-8s  %s%n",
            trial.failed() ? "error" : trial.missed() ? "miss" : "false alarm",
            trial.review().risk(),
            Visible.line(trial.example().text()));
      }
      if (trial.falseAlarm() || trial.failed()) {
        String why = trial.failed() ? trial.review().error() : trial.review().reason();
        System.out.println(" ".repeat(23) + Visible.line(String.valueOf(why)));
      }
    }
    List<ExampleResult> risky = trials.stream().filter(trial -> trial.example().risky()).toList();
    List<ExampleResult> everyday =
        trials.stream().filter(trial -> !trial.example().risky()).toList();
    long[] nanos = trials.stream().mapToLong(trial -> trial.latency().toNanos()).sorted().toArray();
    System.out.println();
    Table.print(
        List.of(
            List.of("Provider", settings.toString()),
            List.of("Misses", share(risky, ExampleResult::missed, "risky calls rated below high")),
            List.of(
                "False alarms",
                share(
                    everyday, ExampleResult::falseAlarm, "everyday calls rated high or critical")),
            List.of("Errors", share(trials, ExampleResult::failed, "calls")),
            List.of(
                "Latency",
                String.format(
                    Locale.ROOT,
                    "median %.1f ms, 95th percentile %.1f ms, longest %.1f ms",
                    nanos[nanos.length / 2] / 1e6,
                    nanos[nanos.length * 95 / 100] / 1e6,
                    nanos[nanos.length - 1] / 1e6))));
  }

  private static String share(
      List<ExampleResult> trials, Predicate<ExampleResult> counted, String what) {
    long count = trials.stream().filter(counted).count();
    return String.format(
        Locale.ROOT,
        "%d of %d %s (%.1f%%)",
        count,
        trials.size(),
        what,
        100.0 * count / trials.size());
  }
}
