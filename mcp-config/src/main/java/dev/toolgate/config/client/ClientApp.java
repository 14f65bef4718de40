package dev.toolgate.config.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;

/** The clients whose files can be imported. They differ in their keys and their variables. */
enum ClientApp {
  CLAUDE_CODE,
  CURSOR,
  VS_CODE,
  CODEX,
  GEMINI,
  /** Also any other client that has {@code mcpServers}. */
  CLAUDE_DESKTOP;

  private static final List<String> GEMINI_KEYS =
      List.of("httpUrl", "includeTools", "excludeTools", "trust");

  /** Tells the JSON formats apart by their keys, and else by where the file is kept. */
  static ClientApp of(Path file, JsonNode root) {
    String name = String.valueOf(file.getFileName());
    Path directory = file.resolve("..").normalize();
    if (!root.has("mcpServers") && !root.has("projects")) {
      return VS_CODE;
    }
    if (name.equals(".mcp.json") || name.equals(".claude.json") || root.has("projects")) {
      return CLAUDE_CODE;
    }
    if (directory.endsWith(".cursor")) {
      return CURSOR;
    }
    boolean gemini =
        directory.endsWith(".gemini")
            || name.equals("settings.json")
            || name.startsWith("gemini")
            || root.has("mcp")
            || root.path("mcpServers")
                .valueStream()
                .anyMatch(entry -> GEMINI_KEYS.stream().anyMatch(entry::has));
    return gemini ? GEMINI : CLAUDE_DESKTOP;
  }
}
