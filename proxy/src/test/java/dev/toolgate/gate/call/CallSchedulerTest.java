package dev.toolgate.gate.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.admission.Admission;
import dev.toolgate.admission.Lane;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.endpoint.relay.BaseDownstream;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class CallSchedulerTest {
  @AutoClose
  private static final TestGateway gateway =
      TestGateway.start(
          """
            mcpServers:
              near: {command: unused, disabled: true}
              far: {command: unused, remote: true, disabled: true}
            policies:
              agent: {mode: auto}
              other: {mode: auto}
            """);

  private long now;
  private long cpu;
  private boolean preempted;
  private final CallScheduler scheduler =
      new CallScheduler(new Admission(1 << 30, Duration.ZERO, Runnable::run), () -> now, () -> cpu);

  private static Request request(String name) {
    Connection connection = gateway.bean(Connections.class).byToken(TestGateway.token(name));
    return new Request(
        connection, null, null, "", Json.object(), null, BaseDownstream.absent(), Map.of(), null);
  }

  /** Whether a judgment that takes so long runs in a lane. */
  private boolean inLane(String name, String server, long micros) {
    Request request = request(name);
    return scheduler
        .judge(
            request,
            gateway.bean(Settings.class).current().servers().get(server),
            () -> {
              now += TimeUnit.MICROSECONDS.toNanos(micros);
              cpu += preempted ? 0 : TimeUnit.MICROSECONDS.toNanos(micros);
              return Mono.just(Lane.isCurrent());
            })
        .block();
  }

  @Test
  void onlyAServerOnThisDiskMovesAQuickCallOffItsThread() {
    assertThat(inLane("agent", "near", 10)).isTrue();
    assertThat(inLane("agent", "far", 10)).isFalse();
  }

  @Test
  void sqlIsNeverParsedOnTheCallersThread() {
    ToolSpec shell = ToolSpec.of(ToolKind.SHELL, Map.of("text", Role.COMMAND));
    assertThat(inLane(ToolSpec.of(ToolKind.OTHER, Map.of("text", Role.SQL)), "select 1")).isTrue();
    assertThat(inLane(shell, "psql -c 'select 1'")).isTrue();
    assertThat(inLane(shell, "ls")).isFalse();
  }

  @Test
  void norIsACommandThatMayComeToManyWords() {
    ToolSpec shell = ToolSpec.of(ToolKind.SHELL, Map.of("text", Role.COMMAND));
    assertThat(
            List.of(
                "cat {a..z}{a..z}",
                "x=a; x=$x$x",
                "for a in 1 2; do ls; done",
                "f() (ls); f; f",
                "cat" + " f".repeat(600)))
        .allMatch(command -> inLane(shell, command));
    assertThat(inLane(ToolSpec.of(ToolKind.OTHER, Map.of()), "cat {a..z}{a..z}")).isTrue();
    assertThat(inLane(shell, "cd docs && git grep -n name | head -20")).isFalse();
  }

  private boolean inLane(ToolSpec tool, String text) {
    Request request = request("agent");
    ServerConfig far = gateway.bean(Settings.class).current().servers().get("far");
    Action action = Action.tool(ToolName.of("far", "run"), tool, Json.object().put("text", text));
    Call call = new Call(request, far, action, far.target(false), Json.object(), "", false);
    return scheduler.judge(call, () -> Mono.just(Lane.isCurrent())).block();
  }

  @Test
  void slowJudgmentsMoveTheirConnectionAloneUntilTheyStop() {
    assertThat(inLane("agent", "far", 3000)).isFalse();
    assertThat(inLane("agent", "far", 3000)).as("after one pause").isFalse();
    for (int call = 0; call < 100; call++) {
      assertThat(inLane("agent", "far", 3000)).isTrue();
    }
    assertThat(inLane("other", "far", 10)).isFalse();

    now += TimeUnit.SECONDS.toNanos(1);
    assertThat(inLane("agent", "far", 10)).isFalse();
  }

  @Test
  void aBusyMachineMovesNobody() {
    preempted = true;
    for (int call = 0; call < 100; call++) {
      assertThat(inLane("agent", "far", 50_000)).isFalse();
    }
  }
}
