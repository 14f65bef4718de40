package dev.toolgate.upstream.stdio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.toolgate.testing.Ceilings;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What becomes of servers when the process that started them is killed. */
@EnabledOnOs(OS.LINUX)
class OrphansTest {
  /** A daemon, an orphan with no environment, and a server; none heeds SIGTERM or its input. */
  private static final String SERVER =
      """
      trap '' TERM
      (setsid sleep 300 & echo $! >>"$1.part")
      (env -i sleep 300 & echo $! >>"$1.part")
      echo $$ >>"$1.part"
      mv "$1.part" "$1"
      exec sleep 300
      """;

  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Path home = Scratch.directory();
  private final String script = Scratch.write(home.resolve("server.sh"), SERVER).toString();
  private final List<ProcessHandle> started = new ArrayList<>();

  private record Running(Process toolgate, List<ProcessHandle> servers) {}

  @AfterEach
  void endWhatWasStarted() {
    started.forEach(ProcessHandle::destroyForcibly);
  }

  private Running start(Path pids, String... args) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Peers.toolgate(args))
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);
    builder.environment().put("HOME", home.toString());
    Process toolgate = builder.start();
    started.add(toolgate.toHandle());
    await().atMost(PATIENCE).until(() -> Files.exists(pids));
    List<ProcessHandle> servers =
        Files.readAllLines(pids).stream()
            .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
            .toList();
    started.addAll(servers);
    assertThat(servers).hasSize(3).allMatch(Processes::running);
    return new Running(toolgate, servers);
  }

  private Running device(String name) throws IOException {
    Path pids = home.resolve(name);
    String ceiling = Ceilings.write("shell = \"full\"\n").toString();
    return start(pids, "device", "--ceiling", ceiling, "--", "sh", script, pids.toString());
  }

  private static void assertEnded(Running run) {
    await().atMost(PATIENCE).until(() -> run.servers().stream().noneMatch(Processes::running));
  }

  @Test
  void aKilledGatewayTakesItsServersAndTheirDaemonsWithIt() throws IOException {
    Path pids = home.resolve("pids");
    String yaml = "mcpServers: {up: {command: sh, args: [\"%s\", \"%s\"]}}".formatted(script, pids);
    Path file =
        Scratch.write(home.resolve("toolgate.yaml"), TestGateway.complete(yaml, Http.freePort()));
    Running gateway = start(pids, "serve", "--config", file.toString());
    gateway.toolgate().toHandle().destroyForcibly();
    assertEnded(gateway);
  }

  @Test
  void withoutItsWatchdogTheNextStartEndsThemAndNothingElse() throws IOException {
    Running living = device("living");
    Running killed = device("killed");
    List<ProcessHandle> watchdog =
        killed.toolgate().children().filter(child -> !killed.servers().contains(child)).toList();
    assertThat(watchdog).hasSize(1).allMatch(ProcessHandle::destroyForcibly);
    killed.toolgate().destroyForcibly().onExit().join();

    // A list left by a dead gateway names a process id that an unrelated process now has.
    Process stranger = new ProcessBuilder("setsid", "sleep", "300").start();
    started.add(stranger.toHandle());
    Path stale = home.resolve(".toolgate/processes/TOOLGATE_TREE_0_");
    Files.write(stale, List.of(Processes.scope(), stranger.pid() + "@2", stranger.pid() + "@1"));
    assertThat(killed.servers()).allMatch(Processes::running);

    Running next = device("next");
    assertThat(killed.servers()).noneMatch(Processes::running);
    assertThat(living.servers()).allMatch(Processes::running);
    assertThat(stranger.isAlive()).isTrue();
    assertThat(stale).doesNotExist();

    living.toolgate().toHandle().destroyForcibly();
    assertEnded(living);
    assertThat(next.servers()).allMatch(Processes::running);
    next.toolgate().toHandle().destroy();
    assertEnded(next);
  }
}
