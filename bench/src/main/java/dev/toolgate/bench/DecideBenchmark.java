package dev.toolgate.bench;
import dev.toolgate.policy.Evaluation;

import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.Verdict;
import java.util.List;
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

/** The time to decide one shell call, and how it grows with the rules. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
@State(Scope.Benchmark)
public class DecideBenchmark {
  private static final String TYPICAL =
      "cd app && git status --short && npm test 2>&1 | tail -n 20";

  private final Policy tenRules = Calls.policy(10);
  private final Policy thousandRules = Calls.policy(1000);
  private final Calls.Call typical = Calls.shell(TYPICAL, Calls.WORKSPACE);

  /** A refusal could be quick for the wrong reason. */
  @Setup
  public void requireAllowed() {
    for (Policy policy : List.of(tenRules, thousandRules)) {
      Evaluation decision = typical.under(policy);
      if (decision.verdict() != Verdict.ALLOW) {
        throw new IllegalStateException(decision.decisive().reason());
      }
    }
  }

  @Benchmark
  public Evaluation typicalWith10Rules() {
    return typical.under(tenRules);
  }

  @Benchmark
  public Evaluation typicalWith1000Rules() {
    return typical.under(thousandRules);
  }
}
