package dev.toolgate.config.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A client's configuration file.
 *
 * @param tables where it lists servers, the main list first
 */
record ClientFile(Path path, String text, ClientApp client, ConfigNode root, List<Table> tables) {
  /** Most of these clients take comments and trailing commas. */
  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final Pattern CODEX = Pattern.compile("(?m)^\\s*\\[mcp_servers[.\\]]");
  private static final Set<String> SETTINGS_DIRECTORIES =
      Set.of(".vscode", ".cursor", ".gemini", ".codex");
  private static final List<List<String>> VS_CODE_LISTS =
      List.of(List.of("servers"), List.of("mcp", "servers"), List.of("mcp.servers"));

  /**
   * One list of servers.
   *
   * @param project the directory in which the client starts them, if the file tells
   * @param local whether this is one of several projects in a user's own file
   */
  record Table(JsonPointer pointer, ConfigNode servers, @Nullable String project, boolean local) {}

  static ClientFile parse(Path given, String text, @Nullable Path home) {
    Path path = given.toAbsolutePath().normalize();
    boolean toml = path.toString().endsWith(".toml") || CODEX.matcher(text).find();
    ConfigNode root = toml ? Document.toml(given, text) : Document.read(given, text, JSON);
    ClientApp client = toml ? ClientApp.CODEX : ClientApp.of(path, root.json());
    String project = project(path, home);
    List<Table> tables = new ArrayList<>();
    List<List<String>> lists =
        client == ClientApp.VS_CODE
            ? VS_CODE_LISTS
            : List.of(List.of(toml ? "mcp_servers" : "mcpServers"));
    lists.forEach(keys -> tables.add(table(root, keys, project, false)));
    if (client == ClientApp.CLAUDE_CODE) {
      for (String each : root.get("projects").entries().keySet()) {
        tables.add(table(root, List.of("projects", each, "mcpServers"), each, true));
      }
    }
    tables.removeIf(table -> !table.servers().present());
    if (tables.isEmpty()) {
      throw new ConfigException(
          given + ": lists no MCP servers; expected mcpServers, servers or mcp_servers in it");
    }
    return new ClientFile(path, text, client, root, tables);
  }

  private static Table table(
      ConfigNode root, List<String> keys, @Nullable String project, boolean local) {
    JsonPointer pointer = JsonPointer.empty();
    ConfigNode servers = root;
    for (String key : keys) {
      pointer = pointer.appendProperty(key);
      servers = servers.get(key);
    }
    return new Table(pointer, servers, project, local);
  }

  private static @Nullable String project(Path file, @Nullable Path home) {
    Path directory = file.resolve("..").normalize();
    if (file.endsWith(".mcp.json")) {
      return directory.toString();
    }
    Path above = directory.resolve("..").normalize();
    return SETTINGS_DIRECTORIES.contains(String.valueOf(directory.getFileName()))
            && !above.equals(home)
        ? above.toString()
        : null;
  }
}
