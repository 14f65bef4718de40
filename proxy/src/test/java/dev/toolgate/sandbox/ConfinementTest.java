package dev.toolgate.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.config.CeilingConfig;
import dev.toolgate.testing.Ceilings;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Peers.Run;
import dev.toolgate.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Real scripts under the real kernel. They touch temporary directories only. */
class ConfinementTest {
  private final Path home = Scratch.directory();
  private final Path outside = Scratch.directory();

  private CeilingConfig ceiling(String toml) {
    return CeilingConfig.load(Ceilings.write(toml), Map.of("HOME", home.toString()), List.of("sh"));
  }

  private CeilingConfig sandbox(String files) {
    return ceiling("shell = 'sandboxed'\nfiles = {" + files + "}");
  }

  private Run run(CeilingConfig ceiling, String script) throws IOException {
    Map<String, String> environment = Map.of("HOME", home.toString(), "OUT", outside.toString());
    return Peers.run(Confinement.command(ceiling, List.of("sh", "-c", script)), environment, "");
  }

  private Path file(Path directory, String name) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Scratch.write(directory.resolve(name), name + "-content\n");
  }

  @Test
  void aScriptWorksInItsDirectoriesAndReachesNoOther() throws IOException {
    Path secret = file(outside, "secret");
    Path manual = file(home, "docs/manual");
    file(home, "app/source");
    file(home, "diary");
    Run run =
        run(
            sandbox("'~/app' = 'rw', '~/docs' = 'ro'"),
            """
            cd ~/app && mkdir sub && mv source sub/ && cat sub/source ~/docs/manual && echo x >/dev/null
            ln -s "$OUT/secret" soft; ln "$OUT/secret" hard; ln ~/docs/manual writable
            cat soft hard "$OUT/secret" ~/diary; ls "$OUT" ~
            for file in soft writable ~/docs/manual "$OUT/secret" "$OUT/made"; do echo x >"$file"; done
            perl -e 'truncate "$ENV{OUT}/secret", 0'
            rm -f "$OUT/secret"; mv "$OUT/secret" .
            """);
    assertThat(run.out()).as(run.err()).isEqualTo("app/source-content\ndocs/manual-content\n");
    assertThat(secret).hasContent("secret-content");
    assertThat(manual).hasContent("docs/manual-content");
    assertThat(outside.resolve("made")).doesNotExist();
  }

  @Test
  void aStricterPathHoldsInsideAWritableOne() throws IOException {
    Path key = file(home, ".toolgate/key");
    Path library = file(home, "app/vendor/library");
    Path source = file(home, "app/src/source");
    Files.createSymbolicLink(home.resolve("link"), file(outside, "secret"));
    Run run =
        run(
            sandbox("'~' = 'rw', '~/app/vendor' = 'ro'"),
            """
            cd; cat .toolgate/key link app/vendor/library
            mv .toolgate app/src/; mv app/vendor app/src/
            for file in .toolgate/key app/vendor/library app/src/source app/src/new; do echo changed >$file; done
            """);
    assertThat(run.out()).isEqualTo("app/vendor/library-content\n");
    assertThat(run.err()).contains("holds a read-only or protected path");
    assertThat(key).hasContent(".toolgate/key-content");
    assertThat(library).hasContent("app/vendor/library-content");
    assertThat(List.of(source, source.resolveSibling("new")))
        .allSatisfy(file -> assertThat(file).hasContent("changed"));
  }

  @Test
  void theServerInheritsNoOpenFileBlockedSignalOrWayToGainPrivileges() throws IOException {
    Run run =
        run(
            sandbox("'/proc' = 'ro'"),
            "ls /proc/$$/fd; exec grep -E 'SigBlk|NoNewPrivs|CapPrm' /proc/self/status");
    assertThat(run.out()).matches("0\n1\n2\nSigBlk:\t0+\nCapPrm:\t0+[02]\nNoNewPrivs:\t1\n");
  }

  @Test
  void aLinkThatTheServerCouldRepointIsRefused() throws IOException {
    Files.createSymbolicLink(Files.createDirectory(home.resolve("app")).resolve("data"), outside);
    assertThatThrownBy(() -> run(sandbox("'~/app' = 'rw', '~/app/data' = 'rw'"), "true"))
        .hasMessageContaining("could repoint");
  }

  @Test
  void aProgramOutsideTheFilesDoesNotStart() throws IOException {
    Path program = Scratch.write(outside.resolve("server"), "#!/bin/sh\necho started");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    Run run =
        Peers.run(Confinement.command(sandbox(""), List.of(program.toString())), Map.of(), "");
    assertThat(run).extracting(Run::exit, Run::out).containsExactly(2, "");
    assertThat(run.err()).contains("in the ceiling's files").hasLineCount(1);
  }

  @Test
  void runAsSwitchesTheAccountForRootAndRefusesAnyoneElse() throws IOException {
    Run run = run(ceiling("runAs = 'nobody'"), "id -un; id -G; echo $USER");
    if (System.getProperty("user.name").equals("root")) {
      assertThat(run.out()).matches("nobody\n[1-9]\\d*\nnobody\n");
    } else {
      assertThat(run.exit()).isEqualTo(2);
      assertThat(run.err()).contains("takes root");
    }
    assertThat(run(ceiling("runAs = 'no-such-account'"), "echo started"))
        .extracting(Run::exit, Run::out)
        .containsExactly(2, "");
  }

  @Test
  void aSystemThatCannotConfineRefuses() throws IOException {
    List<String> server = List.of("server");
    assertThat(Confinement.command(ceiling(""), server, "Windows 11")).isEqualTo(server);
    assertThatThrownBy(() -> Confinement.command(sandbox(""), server, "Windows 11"))
        .hasMessageContaining("not on Windows");
    assertThatThrownBy(() -> Landlock.handled(-1)).hasMessageContaining("switched off");
    assertThatThrownBy(() -> Landlock.handled(2)).hasMessageContaining("Linux 6.2");
  }

  @Test
  void onMacOsPathsAreParametersAndTheStricterRuleComesLast() throws IOException {
    List<String> command =
        Confinement.command(
            sandbox("'/srv/a\")' = 'rw', '/srv/a\")/ro' = 'ro'"), List.of("server"), "Mac OS X");
    String profile = command.get(command.indexOf("-p") + 1);
    List<String> names =
        command.stream()
            .filter(word -> word.contains("=/srv"))
            .map(word -> word.substring(2, word.indexOf('=')))
            .toList();
    assertThat(command).startsWith("/usr/bin/sandbox-exec").endsWith("--", "server");
    assertThat(profile)
        .doesNotContain("/srv")
        .containsSubsequence(
            "(deny default)",
            "(allow file-write* (subpath (param \"" + names.get(0),
            "(deny file-write* (subpath (param \"" + names.get(1));
  }
}
