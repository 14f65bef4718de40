package dev.toolgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.config.client.Import;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.text.Visible;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toolgate import}. */
@Command(
    name = "import",
    description = {
      "Prints a client's MCP servers as Toolgate's mcpServers.",
      "Reads the files of Claude Desktop, Claude Code, Cursor, VS Code, Codex, Gemini CLI, opencode, Zed and Cline."
    })
final class ImportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The client's configuration file.")
  private Path file = Path.of("");

  @Option(
      names = "--into",
      paramLabel = "FILE",
      description = "Adds the servers to this Toolgate configuration instead of printing them.")
  private @Nullable Path into;

  @Option(
      names = "--replace",
      description = "Backs the client's file up, and puts the gateway in its servers' place.")
  private boolean replace;

  @Override
  public Integer call() {
    Import servers = Import.of(file, into, System.getenv(), Path.of("").toAbsolutePath());
    servers.apply(replace, StartOptions.launcher());
    if (into == null) {
      System.out.writeBytes(servers.yaml().getBytes(UTF_8));
      System.out.flush();
    }
    servers.notes().forEach(note -> System.err.println("toolgate: " + Visible.line(note)));
    return 0;
  }
}
