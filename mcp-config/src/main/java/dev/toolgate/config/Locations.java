package dev.toolgate.config;

import dev.toolgate.config.read.ConfigNode;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the paths in a file, where a relative one starts from the file's directory. */
record Locations(Path directory, String home) {
  private static final Pattern ROOTED =
      Pattern.compile("[/\\\\]|[A-Za-z]:([/\\\\]|$)|(~|\\$HOME)([/\\\\]|$)|\\*");

  static Locations of(Path file, Map<String, String> environment) {
    String home = environment.getOrDefault("HOME", "");
    return new Locations(
        file.toAbsolutePath().normalize().resolve("..").normalize(),
        home.startsWith("/") ? home : System.getProperty("user.home"));
  }

  /** A file or directory on this machine. */
  Path local(ConfigNode node) {
    return resolve(node, node.text());
  }

  /** A path in a policy, which may describe another machine and so stays as written if rooted. */
  String judged(ConfigNode node) {
    return judged(node, node.text());
  }

  String judged(ConfigNode node, String path) {
    if (path.isBlank()) {
      throw node.error("expected a path, not an empty one");
    }
    if (path.matches("\\$(?!HOME\\b)\\w.*|%\\w+%.*")) {
      throw node.error("starts with a variable; write it as ${NAME}");
    }
    return ROOTED.matcher(path).lookingAt() ? path : resolve(node, path).toString();
  }

  Path resolve(ConfigNode node, String path) {
    try {
      return directory.resolve(withHome(path)).normalize();
    } catch (InvalidPathException e) {
      throw node.error("expected a path: " + e.getReason());
    }
  }

  private String withHome(String path) {
    return path.matches("(?s)~([/\\\\].*)?") ? home + path.substring(1) : path;
  }
}
