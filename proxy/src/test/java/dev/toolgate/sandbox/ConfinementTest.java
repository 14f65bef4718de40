package dev.toolgate.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.config.CeilingConfig;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.testing.Ceilings;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Peers.Run;
import dev.toolgate.testing.Scratch;
import dev.toolgate.upstream.stdio.Launch;
import dev.toolgate.upstream.stdio.ProcessTree;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real scripts under the real kernel. They touch temporary directories only. */
class ConfinementTest {
  private static final Path HOME = Scratch.directory();
  private static final Path APP = HOME.resolve("app");
  private static final Path OUTSIDE = Scratch.directory();

  @AutoClose static Shell shell;

  /** A shell in a sandbox, as a server that takes one script after another. */
  static final class Shell implements AutoCloseable {
    final ProcessTree tree;
    final BufferedReader out;

    Shell(Sandbox sandbox, Path directory) throws IOException {
      Map<String, String> environment =
          Map.of(
              "HOME",
              HOME.toString(),
              "OUT",
              OUTSIDE.toString(),
              "PATH",
              HOME + "/tool/bin:/usr/bin:/bin");
      tree =
          new ProcessTree(
              Launch.of(List.of("bash"), environment, directory).confined(sandbox, null));
      out = tree.root().inputReader();
      run("exec 2>&1");
      tree.launched();
    }

    String run(String script) throws IOException {
      tree.root().outputWriter().append(script + "\necho; echo END\n").flush();
      StringBuilder output = new StringBuilder();
      for (String line = out.readLine(); !"END".equals(line); line = out.readLine()) {
        if (line == null) {
          throw new IOException(new String(tree.root().getErrorStream().readAllBytes(), UTF_8));
        }
        output.append(line).append('\n');
      }
      return output.toString().strip();
    }

    @Override
    public void close() throws IOException {
      tree.root().outputWriter().close();
      tree.end(() -> {});
    }
  }

  private static Sandbox policy(Path workspace, String more) {
    String yaml =
        "policies: {p: {shell: sandboxed, workspace: '%s', %s}}\ndataDir: '%s/data'"
            .formatted(workspace, more, APP);
    return Sandbox.of(
        ConfigFile.parse(yaml, HOME.resolve("toolgate.yaml"), Map.of("HOME", HOME.toString()))
            .policies()
            .get("p")
            .policy(),
        null);
  }

  private static CeilingConfig ceiling(String toml) {
    return CeilingConfig.load(Ceilings.write(toml), Map.of("HOME", HOME.toString()), List.of("sh"));
  }

  private static Path file(Path directory, String name) {
    return Scratch.write(directory.resolve(name), name + "-content\n");
  }

  private static void outside(String script) {
    Run run =
        Peers.run(
            List.of("sh", "-ec", "cd " + APP + "; " + script), Map.of("HOME", HOME.toString()), "");
    assertThat(run.exit()).as(run.err()).isZero();
  }

  @BeforeAll
  static void start() throws IOException {
    for (String name :
        List.of(
            ".env",
            "api/.env.local",
            "config/master.key",
            "tracked.pem",
            "vault/a",
            ".vscode/tasks.json",
            "data/key",
            "ro/manual",
            "source")) {
      file(APP, name);
    }
    for (String name :
        List.of("diary", "tool/lib/part", "tool/credentials", ".m2/repository/jar")) {
      file(HOME, name);
    }
    file(OUTSIDE, "secret");
    Scratch.write(file(HOME, "tool/bin/tool"), "#!/bin/sh\ncat ~/tool/lib/part")
        .toFile()
        .setExecutable(true);
    Scratch.write(
        HOME.resolve(".gitconfig"),
        "[user]\nname = Other\nemail = dev@example.com\n[github]\ntoken = private-value\n[includeIf \"gitdir:~/app/\"]\npath = work\n");
    Scratch.write(HOME.resolve("work"), "[user]\nname = Dev\n");
    outside(
        "git init -q; printf '.env*\\ndata\\n' >.gitignore; git add -A; git commit -qm First; git config core.hooksPath scripts/hooks");
    shell =
        new Shell(policy(APP, "deny: ['*.pem', vault], files: {'%s/ro': ro}".formatted(APP)), APP);
  }

  @Test
  void toolchainsAndGitWorkAndTheStatusStaysClean() throws IOException {
    assertThat(
            shell.run(
                "tool; git status --porcelain -uno; echo a >made; git add -A . && git commit -qm Made && git log -1 --format=%an && git diff --name-only HEAD~ -- made tracked.pem vault config"))
        .isEqualTo("tool/lib/part-content\nDev\nmade");
    assertThat(
            shell.run(
                "cat ~/.m2/repository/jar; echo x >~/own; cat ~/own; mktemp >/dev/null; cat ~/.gitconfig"))
        .startsWith(".m2/repository/jar-content\nx\n[user]")
        .doesNotContain("private-value");
    assertThat(HOME.resolve("own")).doesNotExist();
  }

  @Test
  void newFilesAreMadeAsTheKernelWouldMakeThem() throws IOException {
    String script =
        """
        (mkdir -p w/a/b/ && cd w && umask 027 && echo 1 >f && echo 2 >>f && mkdir d && stat -c %a f d
        ln -s f soft; ln f hard; echo 3 >>soft; mv hard a/; mv a c; cat c/hard; ln -s new dangling; echo 4 >dangling; cat new
        mkfifo pipe; echo 5 >pipe & cat pipe; wait; echo 6 >/dev/stdout; echo 7 > >(cat); wait $!; echo 8 >$'\\xff'; cat $'\\xff'; rm $'\\xff'
        (set -C; echo >f) 2>/dev/null || echo exists; mkdir d 2>/dev/null || echo exists; echo >none/f || sed -i s/1/9/ f; head -1 f
        mkdir -p node_modules/p/.github/workflows node_modules/.bin && echo >node_modules/p/.travis.yml && echo installed) 2>/dev/null | xargs; rm -rf w
        """;
    assertThat(shell.run(script)).isEqualTo("640 750 1 2 3 4 5 6 7 8 exists exists 9 installed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cat .env api/.env.local config/master.key tracked.pem vault/a data/key",
        "cat ~/diary ~/tool/credentials $OUT/secret /proc/1/root$OUT/secret",
        "ln .env l1; ln -s .env l2; ln -s $OUT/secret l3; mv .env l4; mv config c; cat l1 l2 l3 l4 c/master.key; rm -f l?",
        "umount .env; unshare -rm sh -c 'umount .env; cat .env'"
      })
  void whatIsProtectedHiddenOrOutsideCannotBeRead(String script) throws IOException {
    assertThat(shell.run(script)).doesNotContain("-content").isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".git/config | echo planted >>.git/config; sed -i 1iplanted .git/config",
        ".git/config | cp -r .git /tmp/c; echo planted >>/tmp/c/config; mv .git old && mv /tmp/c .git",
        ".git/hooks/pre-commit | echo planted >.git/hooks/pre-commit",
        ".git/commondir | echo planted >.git/commondir",
        ".git/modules/m/config | mkdir m; echo planted >m/config; mkdir -p .git/modules; mv m .git/modules/; rm -r m",
        ".git/modules/build/config | mkdir m; echo planted >m/config; mkdir -p .git/modules; mv m .git/modules/build; rm -r m",
        "build/bare/HEAD | mkdir -p build/bare; echo planted >build/bare/HEAD",
        "build/logs/HEAD | mkdir -p build; mv .git/logs build/; echo planted >build/logs/HEAD",
        "build/.git/config | mkdir -p build/.git; echo planted >build/.git/config",
        "scripts/hooks/pre-push | mkdir -p scripts/hooks; echo planted >scripts/hooks/pre-push",
        ".vscode/tasks.json | echo planted >.vscode/tasks.json; mv .vscode v",
        ".claude/settings.json | mkdir .claude; mkdir t; echo planted >t/settings.json; mv t .claude; ln -s t .claude; rm -r t",
        "deep/.claude/settings.json | mkdir -p node_modules/t/.claude; echo planted >node_modules/t/.claude/settings.json; mv node_modules/t deep; rm -r node_modules",
        ".github/workflows/a.yml | mkdir -p g/workflows; echo planted >g/workflows/a.yml; mv g .github; ln -s g .github; rm -r g",
        ".mcp.json | echo planted >.mcp.json; ln -s .mcp.json via; echo planted >via; echo planted >p; ln p .mcp.json; mv p .mcp.json; rm p via",
        "ro/manual | echo planted >ro/manual; mv ro r",
        "data/key | echo planted >data/key"
      })
  void whatRunsLaterCannotBeChangedMadeOrSwapped(String file, String script) throws IOException {
    assertThat(shell.tree.confinement().refusal(shell.run(script), 0)).contains("may have refused");
    Path target = APP.resolve(file);
    assertThat(Files.exists(target) ? Files.readString(target) : "").doesNotContain("planted");
    assertThat(APP.resolve(".vscode/tasks.json")).exists();
  }

  @ParameterizedTest
  @CsvSource({
    "cat ~/diary, true",
    "cat none /tmp/none $PWD/none, false",
    "(echo >/dev/tcp/127.0.0.1/5432), true"
  })
  void aMissingFileOrPortIsBlamedOnTheSandboxOnlyIfItIsOutOfReach(String script, boolean blamed)
      throws IOException {
    assertThat(shell.tree.confinement().refusal(shell.run(script), 0) != null).isEqualTo(blamed);
  }

  @Test
  void otherProcessesAndTheBrokerAreOutOfReach() throws IOException {
    assertThat(shell.run("kill -0 " + ProcessHandle.current().pid())).contains("No such process");
    assertThat(
            shell.run(
                "kill -9 1; exec 9<>/proc/1/mem; ln -s /proc/self own; exec 9<>own/mem; rm own; ls /proc/$$/fd | grep -x 9"))
        .contains("Permission denied")
        .doesNotEndWith("9");
    assertThat(shell.run("grep -E 'NoNewPrivs|CapPrm' /proc/self/status"))
        .matches("CapPrm:\t0+[02]\nNoNewPrivs:\t1");
  }

  @Test
  void aNewOrReplacedSecretOutdatesTheSandboxAndOrdinaryWorkDoesNot() throws IOException {
    Path project = Scratch.directory();
    file(project, ".env");
    for (String change : List.of("mkdir -p a/b; echo >a/b/.env.local", "rm .env; echo >.env")) {
      try (Shell own = new Shell(policy(project, ""), project)) {
        own.run("mkdir -p src/x; echo >src/x/y; mv src/x src/z; rm -r src");
        assertThat(own.tree.confinement().outdated()).isFalse();
        assertThat(own.tree.confinement().certainlyCurrent()).isTrue();
        outside("cd " + project + "; " + change);
        assertThat(own.tree.confinement().certainlyCurrent()).isFalse();
        assertThat(own.tree.confinement().outdated()).as(change).isTrue();
      }
    }
  }

  @Test
  void aWorktreeCommitsToItsRepositoryAndNothingOutlivesTheSandbox() throws IOException {
    Path worktree = Scratch.directory().resolve("branch");
    outside("git worktree add -q " + worktree);
    List<ProcessHandle> started;
    try (Shell own = new Shell(policy(worktree, ""), worktree)) {
      assertThat(
              own.run(
                  "echo b >b; git add b; git commit -qm B; git log -1 --format=%s; cat "
                      + APP
                      + "/source 2>/dev/null"))
          .isEqualTo("B");
      own.run(
          "echo planted >>" + APP + "/.git/config; echo planted >.git; env -i setsid sleep 600 &");
      started = own.tree.root().descendants().toList();
    }
    assertThat(
            List.of(
                Files.readString(APP.resolve(".git/config")),
                Files.readString(worktree.resolve(".git"))))
        .noneMatch(text -> text.contains("planted"));
    assertThat(started).hasSizeGreaterThan(2).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  void aCeilingOnlyTightensAndKeepsItsNetworkWithoutDomains() throws IOException {
    String toml = "shell = 'sandboxed'\n%s\nfiles = {'~/app' = 'ro'}";
    Policy wide =
        ConfigFile.parse(
                "policies: {p: {shell: sandboxed, workspace: '%s', files: {'%s': rw}, sandbox: {domains: [a.example, '*.b.example']}}}"
                    .formatted(APP, OUTSIDE),
                HOME.resolve("toolgate.yaml"),
                Map.of("HOME", HOME.toString()))
            .policies()
            .get("p")
            .policy();
    Sandbox both =
        Sandbox.of(wide, ceiling(toml.formatted("domains = ['x.b.example:443', 'c.example']")));
    assertThat(both.domains()).containsExactly("x.b.example:443");
    assertThat(Sandbox.of(ceiling(toml.formatted(""))).domains()).isNull();
    ReachablePaths reach =
        new ReachablePaths(both, new Server(List.of("/bin/sh"), Map.of(), APP), "linux.txt");
    assertThat(Stream.of(APP, OUTSIDE).map(reach::at))
        .containsExactly(AccessLevel.RO, AccessLevel.NONE);
  }

  @Test
  void aLinkThatTheServerCouldRepointIsRefused() throws IOException {
    Path project = Scratch.directory();
    Files.createSymbolicLink(project.resolve("data"), OUTSIDE);
    assertThatThrownBy(
            () -> new Shell(policy(project, "files: {'%s/data': rw}".formatted(project)), project))
        .hasMessageContaining("could repoint");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "shell = 'sandboxed'\nfiles = {}"})
  void runAsSwitchesTheAccountForRootAndRefusesAnyoneElse(String more) throws IOException {
    Launch launch =
        Launch.of(List.of("sh", "-c", "id -un; id -G; echo $USER; echo >/dev/null"), Map.of(), null)
            .confined(null, ceiling("runAs = 'nobody'\n" + more));
    Run run = Peers.run(launch.command(), launch.environment(), "");
    Optional.ofNullable(launch.confinement()).ifPresent(Confinement::close);
    if (System.getProperty("user.name").equals("root")) {
      assertThat(run.out() + run.err()).matches("nobody\n[1-9]\\d*\nnobody\n");
    } else {
      assertThat(run.err()).contains("takes root");
    }
  }

  @Test
  void aTrialSucceedsHereAndASystemThatCannotConfineRefuses() {
    assertThat(SandboxTrial.obstacle()).isEmpty();
    Server server = new Server(List.of("/bin/sh"), Map.of(), APP);
    assertThatThrownBy(() -> Confinement.of(policy(APP, ""), server, "Windows 11"))
        .hasMessageContaining("not on Windows");
    assertThatThrownBy(() -> Landlock.handled(-1)).hasMessageContaining("switched off");
    assertThatThrownBy(() -> Landlock.handled(2)).hasMessageContaining("Linux 6.2");
  }

  @Test
  void onMacOsPathsAreParametersAndTheStricterRuleComesLast() throws IOException {
    try (Confinement mac =
        Confinement.of(
            policy(APP, "sandbox: {domains: ['localhost:5432']}"),
            new Server(List.of("/bin/sh"), Map.of(), APP),
            "Mac OS X")) {
      List<String> command = mac.command();
      UnaryOperator<String> named =
          path ->
              " (subpath (param \""
                  + command.stream()
                      .filter(word -> word.endsWith("=" + APP + path))
                      .findFirst()
                      .orElseThrow()
                      .substring(2)
                      .split("=")[0]
                  + '"';
      assertThat(command).startsWith("/usr/bin/sandbox-exec").endsWith("--", "/bin/sh");
      assertThat(command.get(command.indexOf("-p") + 1))
          .doesNotContain(APP.toString(), "(remote ip)")
          .containsSubsequence(
              "(deny default)",
              "localhost:5432",
              "(allow file-write*" + named.apply(""),
              "(deny file-read* file-map-executable" + named.apply("/.env"),
              "(deny file-write*" + named.apply("/.mcp.json"));
    }
  }

  @Test
  void theGatewayRunsNoProgramThatAScriptCouldHavePlanted() throws IOException {
    shell.run(
        "mkdir -p .venv/bin .venv/links; cp /bin/true .venv/bin/env; ln -s /bin/true .venv/links/env");
    ReachablePaths reach =
        new ReachablePaths(
            policy(APP, ""), new Server(List.of("/bin/sh"), Map.of(), APP), "linux.txt");
    assertThat(reach.program("env", "%1$s/.venv/bin:%1$s/.venv/links:.:/usr/bin".formatted(APP)))
        .hasValue("/usr/bin/env");
    shell.run("rm -r .venv");
  }

  @Test
  void theGatewaysOwnLibrariesStayReadOnlyInsideAWorkspace() throws IOException {
    Path libraries =
        LauncherCommand.code().stream()
            .filter(Files::isRegularFile)
            .findFirst()
            .orElseThrow()
            .getParent();
    try (Confinement around =
        Confinement.of(
            policy(libraries.getParent(), ""), new Server(List.of("/bin/sh"), Map.of(), APP))) {
      assertThat(around.command())
          .containsSequence("--ro-bind", libraries.toString(), libraries.toString());
    }
  }

  @Test
  void aReadOnlyDirectoryAboveTheWorkspaceCountsHoweverItIsSpelt() {
    assertThat(policy(APP, "files: {'~': ro}").fences().get(0))
        .containsEntry(APP.toString(), FileAccess.RO);
  }

  @Test
  void nodeAndNpmAreGivenNothingToWarnOf() throws IOException {
    assertThat(
            shell.run(
                "echo ${NODE_USE_ENV_PROXY-unset} $npm_config_update_notifier ${MAVEN_OPTS%% *}"))
        .isEqualTo("unset false -Duser.home=" + HOME);
  }
}
