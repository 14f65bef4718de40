package dev.toolgate.cli;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.eatthepath.otp.TimeBasedOneTimePasswordGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.BaseEncoding;
import dev.toolgate.json.Json;
import dev.toolgate.serve.StarterConfig;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.ServeProcess;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

/**
 * A first start in front of the official filesystem server, with the official Inspector as the
 * client.
 */
class MainJobTest {
  private final Path home = Scratch.directory();
  private final Path project = Scratch.directory();
  private final String url = "http://127.0.0.1:" + Http.freePort();

  @Test
  void aNewUserReadsIsRefusedEnrolsAndApproves() throws Exception {
    Scratch.write(project.resolve("notes.txt"), "hello");
    Scratch.write(project.resolve(".env"), "PASSWORD=hunter2");
    Files.createDirectory(project.resolve(".git"));
    Path file = home.resolve(".toolgate/toolgate.yaml");
    StarterConfig.write(file, Path.of("/an/earlier/project"), () -> false);
    // The starter as it is, but on a free port.
    Scratch.write(file, Files.readString(file).replace("127.0.0.1:8750", url.substring(7)));
    String server =
        Peers.module("@modelcontextprotocol/server-filesystem/dist/index.js").toString();

    try (ServeProcess serve =
        ServeProcess.start(
            Peers.toolgate("serve", "--", "node", server, "."),
            project,
            Map.of("HOME", home.toString()))) {
      assertThat(serve.out() + serve.err()).doesNotContain("tg_", "/enrol/");
      Path kept = Path.of(find("cat (\\S+)", serve.out()));
      assertThat(Files.getPosixFilePermissions(kept))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      String steps = Files.readString(kept);
      assertThat(steps).contains("toolgate connect claude", "codex").doesNotContain("mcp add");
      String token = find("Bearer (tg_[\\w-]+)", steps);
      assertThat(text(inspect(token, "read_text_file", "path=notes.txt"))).isEqualTo("hello");
      assertThat(decision(inspect(token, "read_text_file", "path=.env")).path("stage").asText())
          .isEqualTo("firewall");
      String id =
          decision(inspect(token, "move_file", "source=notes.txt", "destination=.git/moved.txt"))
              .path("id")
              .asText();
      assertThat(project.resolve(".git/moved.txt")).doesNotExist();

      Enrolled owner = enrol(find("(http\\S+/enrol/\\S+)", steps));
      Map<String, String> asOwner =
          Map.of("TOOLGATE_URL", url, "TOOLGATE_USER_TOKEN", owner.token());
      Peers.Run approved =
          Peers.run(
              Peers.toolgate("approvals", "approve", id), asOwner, code(owner.key(), 30) + "\n");
      assertThat(approved.out()).as(approved.err()).contains("is approved");
      assertThat(approved.err()).contains(project + "/.git/moved.txt");

      inspect(token, "move_file", "source=notes.txt", "destination=.git/moved.txt");
      assertThat(project.resolve(".git/moved.txt")).hasContent("hello");
      assertThat(serve.err()).doesNotContain(token, owner.token(), "\tat ");
    }
    assertThat(
            Peers.run(Peers.toolgate("audit", "verify"), Map.of("HOME", home.toString()), "").out())
        .contains("intact");
  }

  private JsonNode inspect(String token, String tool, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "node",
                Peers.module("@modelcontextprotocol/inspector/clients/launcher/build/index.js")
                    .toString(),
                "--cli",
                url + "/mcp",
                "--transport",
                "http",
                "--header",
                "Authorization: Bearer " + token,
                "--method",
                "tools/call",
                "--tool-name",
                "filesystem__" + tool));
    Stream.of(arguments).forEach(argument -> command.addAll(List.of("--tool-arg", argument)));
    Peers.Run run = Peers.run(command, Map.of("HOME", home.toString()), "");
    assertThat(run.out()).as(run.err()).startsWith("{");
    return Json.read(run.out());
  }

  private record Enrolled(String key, String token) {}

  private static Enrolled enrol(String link) throws Exception {
    Process process = new ProcessBuilder(Peers.toolgate("users", "enrol", link)).start();
    String key =
        find(
            "key: ([A-Z2-7 ]+)",
            process
                .errorReader(UTF_8)
                .lines()
                .filter(line -> line.contains("key: "))
                .findFirst()
                .orElseThrow());
    try (Writer keyboard = process.outputWriter(UTF_8)) {
      keyboard.write(code(key, 0) + "\n");
    }
    return new Enrolled(key, process.inputReader(UTF_8).readLine());
  }

  private static String code(String key, int secondsAhead) throws GeneralSecurityException {
    SecretKeySpec secret =
        new SecretKeySpec(BaseEncoding.base32().decode(key.replace(" ", "")), "HmacSHA1");
    return new TimeBasedOneTimePasswordGenerator()
        .generateOneTimePasswordString(secret, Instant.now().plusSeconds(secondsAhead));
  }

  private static String find(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError(text))
        .group(1);
  }
}
