package dev.toolgate.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shipped profile against the official filesystem server's own tool list and output. */
@Timeout(60)
class FilesystemProfileTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path ROOT = Scratch.directory();
  private static Process server;

  @BeforeAll
  static void start() throws IOException {
    Path script = Peers.module("@modelcontextprotocol/server-filesystem/dist/index.js");
    server =
        new ProcessBuilder("node", script.toString(), ROOT.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    ObjectNode hello = JSON.createObjectNode().put("protocolVersion", "2025-06-18");
    hello.putObject("capabilities");
    hello.putObject("clientInfo").put("name", "test").put("version", "1");
    ask("initialize", hello);
  }

  @AfterAll
  static void stop() {
    Peers.kill(server);
  }

  private static ObjectNode ask(String method, ObjectNode params) throws IOException {
    ObjectNode request = JSON.createObjectNode().put("jsonrpc", "2.0").put("id", 1);
    request.put("method", method).set("params", params);
    server.outputWriter(UTF_8).append(request + "\n").flush();
    return (ObjectNode) JSON.readTree(server.inputReader(UTF_8).readLine()).required("result");
  }

  private static ToolSpec spec(String tool) {
    return ToolSpec.describe(tool, null, null, "filesystem", false);
  }

  @Test
  void describesEveryToolAsTheServerDoes() throws IOException {
    assertThat(ask("tools/list", JSON.createObjectNode()).path("tools"))
        .isNotEmpty()
        .allSatisfy(
            tool ->
                assertThat(spec(tool.path("name").asText()).kind())
                    .isEqualTo(
                        tool.at("/annotations/readOnlyHint").asBoolean()
                            ? ToolKind.READ
                            : ToolKind.EDIT));
  }

  @ParameterizedTest
  @CsvSource({
    "list_directory,*",
    "list_directory_with_sizes,*",
    "directory_tree,*",
    "search_files,**/*",
    "search_files,**/*.pem"
  })
  void aFilteredResultIsWhatTheServerSaysWithoutTheFiles(String tool, String pattern)
      throws IOException {
    Files.createDirectories(ROOT.resolve("sub"));
    Files.writeString(ROOT.resolve("plain name.txt"), "a");
    List<Path> hidden =
        List.of(
            ROOT.resolve("a key with a name of over 30 letters.pem"), ROOT.resolve("sub/b.pem"));
    for (Path file : hidden) {
      Files.writeString(file, "x".repeat(2000));
    }
    ObjectNode params = JSON.createObjectNode().put("name", tool);
    ObjectNode arguments =
        params.putObject("arguments").put("path", ROOT.toString()).put("pattern", pattern);
    ObjectNode full = ask("tools/call", params);
    for (Path file : hidden) {
      Files.delete(file);
    }
    String without = ask("tools/call", params).toString();

    assertThat(full.toString()).contains(".pem");
    assertThat(spec(tool).withoutHidden(arguments, full, path -> hidden.contains(Path.of(path))))
        .hasToString(without.replaceAll("\\\\n(Total|Combined size): [^\\\\\"]*", ""));
  }
}
