package dev.toolgate.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import dev.toolgate.config.read.Variables;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Loads a file for judging calls on a machine that lacks the gateway's secrets, as in CI. */
public final class WithoutSecrets {
  /** A variable under one of these keys bears on verdicts, so it must be set. */
  private static final Set<String> JUDGED =
      Set.of("policies", "groups", "roles", "dataDir", "cwd", "ceiling", "workspace");

  private static final List<String> SERVING =
      List.of(
          "listen",
          "publicUrl",
          "database",
          "secretKey",
          "guardian",
          "hooks",
          "audit",
          "tls",
          "logs",
          "traces",
          "trustedProxies",
          "sso");

  private final Path file;
  private final String text;
  private final Map<String, String> environment;
  private final Map<String, String> standIns = new HashMap<>();
  private final Set<String> needed = new HashSet<>();

  /** Reads the file, or throws a {@link ConfigException}. */
  public WithoutSecrets(Path file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
    text = Document.text(file);
    findUnset(Document.yaml(file, text).json(), "", false);
    standIns.keySet().removeAll(needed);
  }

  /** Whether a variable is missing that only a running gateway needs. */
  public boolean lacksAny() {
    return !standIns.isEmpty();
  }

  /**
   * The file with a stand-in for each such variable, and without the keys that only serving uses.
   */
  public Config load() {
    Map<String, String> variables = new HashMap<>(environment);
    variables.putAll(standIns);
    ConfigNode root = Document.yaml(file, text, variables);
    if (root.json() instanceof ObjectNode keys) {
      keys.remove(SERVING);
      for (JsonNode connection : keys.path(Section.CONNECTIONS.key())) {
        if (connection instanceof ObjectNode entry) {
          entry.remove("channel");
        }
      }
    }
    return new Config(new ConfigFile(file, text, root, variables, /* own= */ true));
  }

  private void findUnset(JsonNode node, String key, boolean judged) {
    node.forEachEntry((name, value) -> findUnset(value, name, judged || JUDGED.contains(name)));
    if (node.isArray()) {
      node.forEach(item -> findUnset(item, key, judged));
    }
    for (String name : Variables.required(node.asText())) {
      if (judged) {
        needed.add(name);
      } else if (environment.getOrDefault(name, "").isEmpty()) {
        // CI systems give a secret that they withhold as an empty variable.
        boolean address =
            key.toLowerCase(Locale.ROOT).endsWith("url") && node.asText().startsWith("${" + name);
        standIns.merge(
            name,
            address ? "https://unset.invalid" : secret(name),
            (first, next) -> address ? next : first);
      }
    }
  }

  /**
   * The stand-in differs for each name, and passes for a token, a hash and an authenticator's key.
   */
  private static String secret(String name) {
    return Digest.of(name).replace('0', '2').replace('1', '3').replace('8', '4').replace('9', '5');
  }
}
