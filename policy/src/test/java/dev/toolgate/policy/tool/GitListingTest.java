package dev.toolgate.policy.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Git profile's filters, on what the real {@code git} prints. */
class GitListingTest {
  /** The name or the content of each hidden file has the word "private" in it. */
  private static final Set<String> HIDDEN =
      Set.of(
          "private.txt",
          "a/private b/c",
          "src/private.bin",
          "src/key",
          "private \"x\"\\\n",
          "private-old",
          "private-new");

  @TempDir static Path repository;

  @BeforeAll
  static void changeHiddenAndVisibleFiles() throws Exception {
    git("init", "-q");
    write("before\n");
    Files.writeString(repository.resolve("private-old"), "private moved\n".repeat(20));
    git("add", ".");
    git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "First");
    write("after\n");
    git("mv", "private-old", "moved");
    Files.writeString(repository.resolve("private-new"), "");
  }

  private static void write(String version) throws Exception {
    for (String name : HIDDEN) {
      Files.createDirectories(repository.resolve(name).getParent());
      if (!name.startsWith("private-")) {
        String start = name.endsWith(".bin") ? "\0" : "diff --git a/z b/z\n";
        Files.writeString(repository.resolve(name), start + "private " + version);
      }
    }
    Files.writeString(repository.resolve("src/shown one"), "shown " + version);
    Files.writeString(repository.resolve("z"), "last " + version);
  }

  private static String git(String... words) throws Exception {
    List<String> argv = new ArrayList<>(List.of("git"));
    argv.addAll(List.of(words));
    ProcessBuilder builder = new ProcessBuilder(argv).directory(repository.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process git = builder.redirectErrorStream(true).start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).as(output).isZero();
    return output;
  }

  private static String filtered(String tool, String target, String text) {
    assertThat(text).contains("private");
    ObjectNode result = ToolData.JSON.createObjectNode().put("text", "Title:\n" + text);
    return ToolSpec.describe(tool, null, null, "git", false)
        .withoutHidden(
            ToolData.JSON.createObjectNode().put("target", target),
            result,
            name -> HIDDEN.contains(name) || name.equals("café"))
        .path("text")
        .asText();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "diff HEAD",
        "-c diff.noprefix=true diff HEAD",
        "-c diff.mnemonicPrefix=true diff HEAD",
        "-c color.ui=always diff HEAD",
        "-c diff.renames=false diff HEAD -- . :!moved",
        "diff --src-prefix=old/tree/ --dst-prefix=new/tree/ HEAD",
        "diff --src-prefix=old- --dst-prefix=new- HEAD",
        "diff --src-prefix=x/ --dst-prefix=x/ HEAD"
      })
  void aDiffLosesEachHiddenFilesSection(String command) throws Exception {
    assertThat(filtered("git_diff", "HEAD", git(command.split(" ", -1))))
        .doesNotContain("private")
        .contains("shown before", "shown after", "last after");
  }

  @Test
  void namesInADiffWithASubtreeAreTestedInThatDirectory() throws Exception {
    assertThat(filtered("git_diff", "HEAD:src", git("diff", "HEAD:src", "--", "key", "shown one")))
        .doesNotContain("private")
        .contains("shown before");
  }

  @Test
  void anExternalDiffProgramsOutputIsLeftOut() throws Exception {
    assertThat(filtered("git_diff_unstaged", "", git("-c", "diff.external=echo", "diff")))
        .doesNotContain("private")
        .contains("left out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status.short=false",
        "status.short=true",
        "color.ui=always",
        "status.displayCommentPrefix=true"
      })
  void aStatusLosesHiddenFiles(String setting) throws Exception {
    assertThat(filtered("git_status", "", git("-c", setting, "status")))
        .doesNotContain("private", "src/key")
        .contains("src/shown one");
  }

  /** This text is written out, because a JVM in the C locale cannot create such a file. */
  @Test
  void octalEscapesAreReadAsUtf8() {
    String diff = "diff --git \"a/caf\\303\\251\" \"b/caf\\303\\251\"\n@@ -1 +1 @@\n+private";
    assertThat(filtered("git_diff", "HEAD", diff)).isEqualTo("Title:");
  }

  /** The server writes a commit's headings itself, each after an empty line. */
  @Test
  void aHiddenFileInACommitCannotEndItsOwnSection() {
    String hidden = "\n--- src/key\n+++ None\n@@ -1 +1 @@\n--- z\n+++ z\n-private\n";
    String shown = "\n--- z\n+++ z\n@@ -1 +1 @@\n+b\n";
    assertThat(filtered("git_show", "", hidden + shown)).isEqualTo("Title:\n" + shown);
  }
}
