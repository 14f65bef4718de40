package dev.toolgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.Peers.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs {@code toolgate check} in this process, with the standard streams replaced. */
@Isolated
class CheckCommandTest {
  private static final String CONFIG =
      """
      mcpServers:
        web: {command: npx, args: ["@playwright/mcp"]}
      policies:
        coding:
          workspace: /srv/app
          deny: ["**/*.pem"]
          commands:
            rules:
              - {match: "git push *", action: approve, reason: Pushes are reviewed}
              - {match: "cd *", action: allow}
      """;

  @TempDir Path directory;
  private Path file;

  @BeforeEach
  void writeConfig() throws IOException {
    file = Files.writeString(directory.resolve("toolgate.yaml"), CONFIG);
  }

  private Run check(String... options) {
    return fed("", options);
  }

  private Run fed(String input, String... options) {
    List<String> args = new ArrayList<>(List.of("check", "--config", file.toString()));
    args.addAll(List.of(options));
    return InProcess.run(input, args);
  }

  @Test
  void explainsEachPartWithItsWordsAndItsRulesPlace() {
    Run run = check("--command", "cd web && timeout 60 git push > push.log && rm -r dist && make");
    assertThat(run.exit()).isZero();
    assertThat(run.out().replace(file.toString(), "toolgate.yaml"))
        .isEqualTo(
            """
            approve (hard: only a person can allow it)
              `git push` matches the approve rule `git push *`: Pushes are reviewed
              policy coding, rule git push *, risk medium

            1. cd web
                 program     cd
                 cwd         web
               allow: rule cd *, at toolgate.yaml:10

            2. timeout 60 git push >push.log
                 program     timeout
                 data        60
                 command     git push
                 write       >push.log
               no rule: what it runs counts

            3. git push
                 program     git
                 data        push
               approve: rule git push *, at toolgate.yaml:9

            4. rm -r dist
                 program     rm
                 option      -r
                 delete      dist
               confirm: rule confirm.recursive-delete
               `rm -r dist` deletes a directory with all that it holds.

            5. make
                 program     make
               no rule: the mode decides

            read    /srv/app/web
            write   /srv/app/web/push.log
            delete  /srv/app/web/dist
            """);
  }

  @Test
  void judgesPathsOnTheRealDisk() throws IOException {
    Files.createSymbolicLink(directory.resolve("notes.txt"), directory.resolve(".env"));
    assertThat(check("--cwd", directory.toString(), "--read", "notes.txt").out())
        .startsWith("deny")
        .contains("rule protected.environment");
    assertThat(check("--read", file.toString()).out()).contains("rule protected.own");
    assertThat(check("--read", "a.pem").out()).contains("hidden by the glob `**/*.pem`");
    assertThat(check("--cwd", "docs", "--write", "a").out())
        .contains("write   " + Path.of("docs", "a").toAbsolutePath());
  }

  @Test
  void knowsAToolByItsServersProfile() {
    assertThat(check("--tool", "mcp__web__browser_snapshot").out()).startsWith("allow");
    assertThat(check("--tool", "browser_snapshot", "--arguments", "{\"filename\":\"a.md\"}").out())
        .startsWith("approve (soft")
        .contains("a call of kind edit", "write   /srv/app/a.md");
  }

  @Test
  void knowsClientsBuiltInTools() throws IOException {
    Run patch =
        check("--tool", "apply_patch", "--arguments", "{\"command\":\"*** Add File: .env\"}");
    assertThat(patch.out()).startsWith("deny").contains("/srv/app/.env");
    assertThat(patch.err()).isEmpty();
    String[] test = {"--tool", "builtin__Bash", "--arguments", "{\"command\":\"npm test\"}"};
    assertThat(check(test).out()).startsWith("approve (soft");
    Files.writeString(file, CONFIG + "    clientTools: defer\n");
    assertThat(check(test).out()).startsWith("allow").contains("the client's own prompt");
  }

  @Test
  void startsARelativePathWhereTheServerWould() throws IOException {
    Files.writeString(
        file, "mcpServers: {files: {command: mcp-server-filesystem, args: [/srv/docs]}}");
    assertThat(check("--tool", "read_text_file", "--arguments", "{\"path\":\"a.md\"}").out())
        .contains("read    /srv/docs/a.md");
  }

  @Test
  void answersEachLineOfABatchInOrder() {
    Run run =
        fed(
            """
            {"read": "문서.md", "note": "ignored"}\r
            {"policy": "full", "cwd": "/etc", "command": "cat passwd"}
            {"policy": "full", "command": "$CMD"}
            {"policy": "full", "command": "echo 'a"}
            {"tool": "browser_click", "arguments": {}}
            """,
            "--batch");
    assertThat(run.exit()).isZero();
    assertThat(run.out().replaceAll("\"reason\":\"[^\"]+\",", ""))
        .isEqualTo(
            """
            {"verdict":"allow","rule":"none","analysed":true}
            {"verdict":"deny","rule":"protected.system","analysed":true}
            {"verdict":"approve","rule":"commands.unanalysable","analysed":false}
            {"verdict":"approve","rule":"commands.unanalysable","analysed":false,"parsed":false}
            {"verdict":"approve","rule":"mode.default","analysed":true}
            """);
  }

  @Test
  void deniesABadLineAndKeepsInStep() {
    Run run = fed("{oops\n{\"read\":\"a\",\"write\":\"b\"}\n{\"read\":\"a\"}\n", "--batch");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out().lines().map(line -> line.split("\"")[3]))
        .containsExactly("deny", "deny", "allow");
    assertThat(run.err()).contains("line 1: ", "line 2: expected exactly one of");
  }

  @Test
  void exitsWithTwoOnAWrongCallOrFile() throws IOException {
    assertThat(check()).isEqualTo(new Run(0, file + " is valid.\n", ""));
    assertRefused(check("--policy", "codign"), "no policy codign; expected one of");
    assertRefused(check("--read", "a", "--write", "b"), "mutually exclusive");
    assertRefused(check("--read", "a", "--arguments", "{}"), "--arguments goes with --tool");
    assertRefused(check("--tool", "a", "--arguments", "[]"), "expected a JSON object");
    Files.writeString(file, CONFIG.replace("deny:", "denny:"));
    assertRefused(check(), "denny");
    Files.writeString(file, "policies: {p: {commands: {presets: [readonly]}}}");
    assertRefused(check(), "linux-readonly");
  }

  private static void assertRefused(Run run, String message) {
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  @Test
  void warnsOfWhatCanNeverMatchAndOfAListedInterpreter() throws IOException {
    Files.writeString(
        file,
        """
        policies:
          ruled:
            tools: {fetch: {allowedDomains: ["https://example.com", example.org]}}
            commands:
              rules:
                - {match: "git status", action: allow}
                - {match: "git *", action: allow}
                - {match: "git push *", action: deny}
                - {match: "curl * | sh", action: deny}
          listed:
            commands: {mode: allowlist, programs: [git, python3.12, "git log"]}
        """);
    Run run = check();
    assertThat(run.exit()).isZero();
    assertThat(run.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("`git push *`", ":8)", "the earlier rule `git *`"),
            line -> assertThat(line).contains("`curl * | sh`", ":9)", "can never match"),
            line -> assertThat(line).contains("`https://example.com`", "can never match"),
            line -> assertThat(line).contains("`python3.12`", "no boundary"),
            line -> assertThat(line).contains("`git log`", "can never match"));
  }
}
