package dev.toolgate.config.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.client.ClientFile.Table;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.Document;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A client's file with the gateway in its servers' place. The text around them stays as it is. */
final class Repointing {
  private static final Pattern TABLE = Pattern.compile("(?m)^[ \\t]*\\[\\[?[^\\[\\],=\\n]+]");
  private static final Pattern SERVER =
      Pattern.compile(
          "\\s*\\[+\\s*mcp_servers\\s*(?:\\.\\s*(?:\"([^\"]*)\"|'([^']*)'|([\\w-]+))|])");
  private static final Pattern TRAILING_COMMENTS = Pattern.compile("(?m)(^[ \\t]*#.*\\R)++\\z");

  private Repointing() {}

  /**
   * @param gateway the entry to add; null if the client has one
   */
  static String of(ClientFile file, Map<Table, Set<String>> taken, @Nullable ObjectNode gateway) {
    JsonNode expected = file.root().json().deepCopy();
    taken.forEach((table, names) -> expected.withObject(table.pointer()).remove(names));
    if (gateway != null) {
      // Claude Code's own list may be absent, in which case its projects each get the gateway.
      boolean onlyLocal = file.tables().get(0).local();
      for (Table table : onlyLocal ? file.tables() : file.tables().subList(0, 1)) {
        expected.withObject(table.pointer()).set(GatewayEntry.NAME, gateway);
      }
    }
    try {
      String text = file.text();
      if (file.client() == ClientApp.CODEX) {
        text = toml(text, taken.getOrDefault(file.tables().get(0), Set.of()), gateway);
        if (Document.toml(file.path(), text).json().equals(expected)) {
          return text;
        }
      } else {
        for (Table table : file.tables()) {
          JsonNode servers = expected.at(table.pointer());
          text =
              servers.equals(table.servers().json())
                  ? text
                  : JsonText.withObject(text, table.pointer(), servers);
        }
        if (ClientFile.JSON.readTree(text).equals(expected)) {
          return text;
        }
      }
    } catch (IOException | ConfigException unreadable) {
      // The same advice holds as for a text that reads back differently.
    }
    throw new ConfigException(
        file.path() + ": its layout cannot be rewritten safely; leave out --replace and edit it");
  }

  /** Drops each taken server's tables, but not the comments that introduce the next table. */
  private static String toml(String text, Set<String> taken, @Nullable ObjectNode gateway) {
    StringBuilder kept = new StringBuilder();
    for (String table : text.split("(?m)(?=" + TABLE.pattern() + ")")) {
      Matcher server = SERVER.matcher(table);
      Matcher comments = TRAILING_COMMENTS.matcher(table);
      boolean drop = server.lookingAt() && (name(server).isEmpty() || taken.contains(name(server)));
      kept.append(!drop ? table : comments.find() ? comments.group() : "");
    }
    if (gateway != null) {
      StringBuilder entry = new StringBuilder("\n[mcp_servers." + GatewayEntry.NAME + "]\n");
      gateway.forEachEntry((key, value) -> entry.append(key + " = " + value + "\n"));
      kept.append(LineEnds.matching(entry.toString(), text));
    }
    return kept.toString();
  }

  /** Empty for the table of all servers, which holds those that are written inline. */
  private static String name(Matcher server) {
    for (int group = 1; group <= server.groupCount(); group++) {
      if (server.group(group) != null) {
        return server.group(group);
      }
    }
    return "";
  }
}
