package dev.toolgate.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.policy.Action;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.tool.ToolSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CeilingTest {
  private static final String RULES =
      """
      tunnel_targets = ["localhost:3000"]
      files = { "/srv/app" = "rw" }
      commands.rules = [{ match = "git push *", action = "approve" }]
      tools.run = { kind = "shell", arguments = { script = "command" } }
      """;

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "ls /srv/app, false",
    "rm -r /srv/app/build, false",
    "git push, true",
    "$CMD, true",
    "cat /srv/other/x, true"
  })
  void itDeniesWhatWouldNeedAPersonAndLeavesConfirmToTheGateway(String command, boolean denied)
      throws IOException {
    ToolSpec shell = ToolSpec.of(ToolKind.SHELL, Map.of("script", Role.COMMAND));
    Finding denial =
        denial(load(write(RULES, "rw-r--r--")), shell, "script: " + command, "/srv/app");
    assertThat(denial != null).as("%s", denial).isEqualTo(denied);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shell = "full" | rw-rw-r-- | writable by its group or by others
          shell = "full" | rw-r--rw- | chmod go-w
          '' | rw------- | is empty
          ' # shell = "off"' | rw------- | is empty
          shel = "off" | rw------- | Did you mean shell?
          mode = "auto" | rw------- | unknown key "mode"
          runAs = "a;b"       | rw------- | runAs: expected an account
          shell = off         | rw------- | :1: is not valid TOML
          shell = "sandboxed" | rw------- | files: must list the directories
          """)
  void aFileThatIsWrongOrOpenIsRefused(String toml, String mode, String message)
      throws IOException {
    Path file = write(toml, mode);
    assertThatThrownBy(() -> load(file))
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining(message);
  }

  @Test
  void aDirectoryInWhichAnyoneCouldReplaceItIsRefused() throws IOException {
    Path file = write("", "rw-------");
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatThrownBy(() -> load(file)).hasMessageContaining("anyone could replace it");
  }

  @Test
  void aServersEntryCannotDescribeAToolPastItsCeiling() throws IOException {
    String yaml =
        "mcpServers: {s: {command: x, ceiling: %s, tools: {run: {kind: read}}}}"
            .formatted(write(RULES, "rw-------"));
    ServerConfig server = Samples.parse(yaml).servers().get("s");
    assertThat(server.tools().get("run").kind()).isEqualTo(ToolKind.SHELL);
    assertThat(server.ceiling().policy().spec().tunnelTargets()).containsExactly("localhost:3000");
    write("shell = 'off'", "rw-------");
    assertThat(Samples.parse(yaml).servers().get("s").digest()).isNotEqualTo(server.digest());
  }

  @Test
  void underRunAsATildeIsThatAccountsHome() throws IOException {
    String home = System.getProperty("user.home");
    String toml =
        "runAs = '%s'\ndeny = ['%s/notes']".formatted(System.getProperty("user.name"), home);
    CeilingConfig ceiling =
        CeilingConfig.load(
            write(toml, "rw-------"), Map.of("HOME", dir.toString()), List.of("server"));
    ToolSpec read = ToolSpec.of(ToolKind.READ, Map.of("path", Role.READ));

    Finding denial = denial(ceiling, read, "path: ~/notes", "/srv");

    assertThat(denial.path()).isEqualTo("~/notes");
    assertThat(ceiling.machine().ownPaths()).contains(dir + "/.toolgate");
  }

  @Test
  void aServerWithNoCwdRunsWhereItsRelativePathsAreJudged() throws IOException {
    String yaml =
        "mcpServers: {s: {command: x, ceiling: %s}}"
            .formatted(write("workspace = '.'", "rw-------"));
    assertThat(Samples.parse(yaml).servers().get("s").cwd()).isEqualTo(dir);

    write("workspace = 'absent'", "rw-------");
    assertThat(Samples.parse(yaml).servers().get("s").cwd())
        .isEqualTo(Path.of("").toAbsolutePath());
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "--root=%s", ".."})
  void aRelativePathMustAlsoPassInADirectoryThatTheServerIsGiven(String arg) throws IOException {
    String app = Files.createDirectory(dir.resolve("app")).toString();
    CeilingConfig ceiling =
        CeilingConfig.load(
            write("files = {app = 'rw'}", "rw-------"),
            Samples.ENVIRONMENT,
            List.of("server", arg.formatted(dir)));
    ToolSpec read = ToolSpec.of(ToolKind.READ, Map.of("path", Role.READ));
    Function<String, Finding> reading = path -> denial(ceiling, read, "path: " + path, app);

    assertThat(reading.apply("other/a").rule()).isEqualTo("files");
    assertThat(reading.apply("app/a")).isNull();
    assertThat(reading.apply(app + "/a")).isNull();
  }

  /** What the ceiling denies to a policy that allows all it can; null if nothing. */
  private static Finding denial(
      CeilingConfig ceiling, ToolSpec tool, String arguments, String cwd) {
    Target target =
        new Target(Target.Directories.of(cwd), true, false, ceiling.around(Path.of(cwd)));
    return Policy.compile(Policy.builtIn("full"), ceiling.machine())
        .evaluate(
            Action.tool(ToolName.of("s", "t"), tool, Samples.object(arguments)),
            target,
            Caller.ORDINARY)
        .findings()
        .stream()
        .filter(Finding::ceiling)
        .findFirst()
        .orElse(null);
  }

  private Path write(String toml, String mode) throws IOException {
    Path file = Files.writeString(dir.resolve("ceiling.toml"), toml);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
  }

  private static CeilingConfig load(Path file) {
    return CeilingConfig.load(file, Samples.ENVIRONMENT, List.of("server"));
  }
}
