package dev.toolgate.bench;

import dev.toolgate.policy.Call;
import dev.toolgate.policy.Decision;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.Verdict;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time to decide one shell call, and how it grows with the rules and with the command. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@State(Scope.Benchmark)
public class DecideBenchmark {
  private static final String TYPICAL =
      "cd app && git status --short && npm test 2>&1 | tail -n 20";
  private static final String SCRIPT =
      """
      for f in src/*.java; do grep -n "TODO" "$f" >> build/todo.txt; done
      if [ -f package.json ]; then npm test 2>&1 | tail -n 20; fi
      git commit -m "Release $(git describe --tags)"
      """;

  private final Policy tenRules = Calls.policy(10);
  private final Policy thousandRules = Calls.policy(1000);
  private final Call typical = repeated(TYPICAL, 1);
  private final Call script = repeated(SCRIPT, 1);
  private final Call tenScripts = repeated(SCRIPT, 10);
  private final Call hundredScripts = repeated(SCRIPT, 100);

  /** A refusal could be quick for the wrong reason. */
  @Setup
  public void requireAllowed() {
    for (Call call : new Call[] {typical, script, tenScripts, hundredScripts}) {
      Decision decision = thousandRules.decide(call);
      if (decision.verdict() != Verdict.ALLOW) {
        throw new IllegalStateException(decision.reason());
      }
    }
  }

  @Benchmark
  public Decision typicalWith10Rules() {
    return tenRules.decide(typical);
  }

  @Benchmark
  public Decision typicalWith1000Rules() {
    return thousandRules.decide(typical);
  }

  @Benchmark
  public Decision scriptTimes1() {
    return tenRules.decide(script);
  }

  @Benchmark
  public Decision scriptTimes10() {
    return tenRules.decide(tenScripts);
  }

  @Benchmark
  public Decision scriptTimes100() {
    return tenRules.decide(hundredScripts);
  }

  private static Call repeated(String command, int times) {
    return Calls.shell(command.repeat(times), Calls.WORKSPACE);
  }
}
