package dev.toolgate.bench;
import dev.toolgate.policy.Evaluation;

import dev.toolgate.policy.Policy;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** How the time to decide grows with a command's length, up to just under the limit. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 2, time = 1)
@Fork(1)
@State(Scope.Benchmark)
public class GrowthBenchmark {
  @Param public Shape shape = Shape.SCRIPT;

  @Param({"2500", "25000", "250000"})
  public int length;

  private final Policy policy = Calls.policy(10);
  private Calls.Call call = Calls.shell("", Calls.WORKSPACE);

  @Setup
  public void write() {
    call = Calls.shell(shape.command(length), Calls.WORKSPACE);
  }

  @Benchmark
  public Evaluation decide() {
    return call.under(policy);
  }
}
