package dev.toolgate.settings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.Config;
import java.util.Map;

/**
 * How the gateway was started.
 *
 * @param config the file as it was at the start
 * @param environment the variables that the file may name
 * @param servers {@code mcpServers} entries from the command line, which are not stored
 */
public record StartOptions(
    Config config, Map<String, String> environment, Map<String, ObjectNode> servers) {
  /** The absolute path of the launcher that started this process, or else its usual name. */
  public static String launcher() {
    return System.getProperty("toolgate.launcher", "toolgate");
  }
}
