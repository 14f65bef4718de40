package dev.toolgate.resilience;

import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/**
 * The archives that {@code package} has made, and the checkout's launcher, away from the checkout.
 */
class LaunchersIT {
  private static final String VERSION = packagedVersion();
  private static final String NAME = "toolgate-" + VERSION;
  private static final Peers.Run PRINTS_VERSION =
      new Peers.Run(0, "toolgate " + VERSION + "\n", "");

  private final Path directory = Scratch.directory().resolve("with a space");

  @Test
  void theUnpackedArchiveRunsTheMainJobThroughASymlink() throws IOException {
    shell(
        "tar -xzf target/%s.tar.gz -C \"$D\"; ln -s %1$s/bin/toolgate \"$D/link\"".formatted(NAME));
    assertThat(run("\"$D/link\" --version")).isEqualTo(PRINTS_VERSION);
    assertThat(directory.resolve(NAME)).isDirectoryContaining("glob:**.jsa");
    // As an image's files become a container's: the same content under other inodes.
    shell("cd \"$D\"; mv %s old; cp -Rp old %1$s; rm -r old; ./link --version".formatted(NAME));
    assertThat(shell("ls \"$D\"/*/*.jsa")).hasLineCount(1);
    assertThat(shell("\"$D/link\" completion | tee \"$D/script\"; bash -n \"$D/script\""))
        .contains("approvals", "--config");

    Path project = Scratch.directory();
    Path note = project.resolve("note.txt");
    String write = "{\"path\":\"" + note + "\",\"content\":\"hello\"}";
    try (Served gateway =
        new Served(
            List.of(directory.resolve("link").toString()),
            Served.yaml(Peers.filesystem(project)))) {
      TestClient agent = gateway.client("careful");
      assertThat(agent.status("mcp__up__read_text_file", "{\"path\":\"" + project + "/.env\"}"))
          .isEqualTo("denied");
      String id = agent.pending("mcp__up__write_file", write);
      assertThat(note).doesNotExist();
      gateway.api("POST", "/approvals/" + id + "/approve", "{}");
      agent.call("mcp__up__write_file", write);
      assertThat(text(agent.call("mcp__up__read_text_file", "{\"path\":\"" + note + "\"}")))
          .isEqualTo("hello");
    }

    shell("for f in \"$D\"/*/*.jsa; do rm -f \"$f\"; echo spoilt >\"$f\"; done");
    assertThat(run("\"$D/link\" --version")).isEqualTo(PRINTS_VERSION);
    assertThat(run("JAVA_HOME=\"$D\" \"$D/link\"").err()).contains("JAVA_HOME", "Java 17");
    try (ZipFile zip = new ZipFile("target/" + NAME + ".zip")) {
      assertThat(zip.stream().map(ZipEntry::getName))
          .containsAll(
              Stream.of(
                      "bin/toolgate.cmd",
                      "toolgate.jar",
                      "jvm/serve.options",
                      "service/toolgate.service")
                  .map(file -> NAME + "/" + file)
                  .toList());
    }
  }

  /** Maven's place is taken by a script that counts its runs and copies this build's jars. */
  @Test
  void aCheckoutBuildsOnceForSeveralStartsAndAgainAfterAnEdit() throws IOException {
    Scratch.write(
        directory.resolve("tools/mvn"),
        """
        #!/bin/sh
        echo run | tee -a "$D/builds"
        rm -rf proxy/target && mkdir proxy/target && cp -R "%1$s/lib" "%1$s/toolgate.jar" proxy/target
        """
            .formatted(Path.of("target").toAbsolutePath()));
    shell(
        """
        chmod +x "$D/tools/mvn"; mkdir -p "$D/proxy/src/main"; touch "$D/pom.xml" "$D/proxy/pom.xml"
        cp -R ../bin "$D"; cp -R src/dist "$D/proxy/src"
        """);
    String start = "PATH=\"$D/tools:$PATH\" \"$D/bin/toolgate\" --version";

    assertThat(shell("%s & %1$s & %1$s; wait".formatted(start)))
        .isEqualTo(PRINTS_VERSION.out().repeat(3));
    assertThat(directory.resolve("builds")).hasContent("run");
    Path running = directory.resolve(".builds/current").toRealPath();

    Scratch.write(directory.resolve("proxy/src/main/Edited.java"), "");
    assertThat(shell(start)).isEqualTo(PRINTS_VERSION.out());
    assertThat(directory.resolve("builds")).hasContent("run\nrun");
    assertThat(running.resolve("toolgate.jar")).exists();
    assertThat(directory.resolve(".builds/current").toRealPath()).isNotEqualTo(running);
  }

  private static String packagedVersion() {
    try (JarFile jar = new JarFile("target/toolgate.jar")) {
      return jar.getManifest().getMainAttributes().getValue(Attributes.Name.IMPLEMENTATION_VERSION);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String shell(String script) throws IOException {
    Peers.Run run = run(script);
    assertThat(run.exit()).as(run.err()).isZero();
    return run.out();
  }

  private Peers.Run run(String script) throws IOException {
    return Peers.run(
        List.of("sh", "-ec", script),
        Map.of("D", Files.createDirectories(directory).toString()),
        "");
  }
}
