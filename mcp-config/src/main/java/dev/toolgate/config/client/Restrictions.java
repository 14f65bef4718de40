package dev.toolgate.config.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a client switches off outside a server's own entry, in the same file or beside it. */
final class Restrictions {
  private final List<JsonNode> settings = new ArrayList<>();
  private final Set<String> switchedOff = new LinkedHashSet<>();
  private @Nullable ToolDenials denials;
  private @Nullable ProjectApprovals approvals;
  private @Nullable String plugIn;

  /** With no {@code home}, nothing is read from the disk. */
  Restrictions(ClientFile file, @Nullable String project, @Nullable Path home) {
    settings.add(file.root().json());
    JsonNode projects = file.root().json().path("projects");
    if (project == null) {
      // One gateway serves every project, so what any of them refuses stays off.
      projects.forEach(settings::add);
    } else {
      settings.add(projects.path(project));
    }
    if (file.client() == ClientApp.OPENCODE) {
      denials = new OpencodePermissions(settings);
    } else if (file.client() == ClientApp.ZED) {
      denials = new ZedPermissions(settings);
    }
    if (home == null) {
      return;
    }
    if (file.client() == ClientApp.OPENCODE) {
      add(home.resolve(".config/opencode/opencode.json"));
      add(home.resolve(".config/opencode/opencode.jsonc"));
    }
    if (file.client() == ClientApp.ZED) {
      add(home.resolve(".config/zed/settings.json"));
    }
    if (file.client() == ClientApp.GEMINI) {
      add(home.resolve(".gemini/settings.json"));
      denials =
          new GeminiPolicies(
              file, home, Stream.concat(words("policyPaths"), words("adminPolicyPaths")));
      for (Path directory : List.of(file.directory(), home.resolve(".gemini"))) {
        Path enablement = directory.resolve("mcp-server-enablement.json");
        if (Files.exists(enablement)) {
          read(enablement).entries().entrySet().stream()
              .filter(server -> !server.getValue().get("enabled").flag(true))
              .forEach(server -> switchedOff.add(server.getKey().toLowerCase(Locale.ROOT)));
        }
      }
    }
    if (file.client() == ClientApp.CLAUDE_CODE) {
      add(home.resolve(".claude/settings.json"));
      if (file.path().endsWith(".mcp.json") && project == null) {
        plugIn =
            json(file.directory().resolve(".claude-plugin/plugin.json"))
                .path("name")
                .asText(String.valueOf(file.directory().getFileName()));
      } else if (file.path().endsWith(".mcp.json")) {
        approvals = new ProjectApprovals(file.directory(), home);
      }
      if (project == null) {
        return;
      }
      if (projects.isMissingNode()) {
        settings.add(json(home.resolve(".claude.json")).path("projects").path(project));
      }
      add(Path.of(project, ".claude/settings.json"));
      add(Path.of(project, ".claude/settings.local.json"));
    }
  }

  /** False for a project's server that the client would first have asked the user about. */
  boolean approved(String server) {
    return approvals == null || approvals.has(server);
  }

  /** The setting that keeps the client from using a server, or null. */
  @Nullable String against(String server) {
    for (String key :
        List.of(
            "disabledMcpServers", "disabledMcpjsonServers", "mcp/excluded", "excludeMCPServers")) {
      if (words(key).anyMatch(server::equalsIgnoreCase)) {
        return key.replace('/', '.');
      }
    }
    for (String key : List.of("mcp/allowed", "allowMCPServers")) {
      for (JsonNode each : settings) {
        JsonNode allowed = each.at("/" + key);
        if (allowed.isArray()
            && allowed.valueStream().noneMatch(is -> is.asText().equals(server))) {
          return key.replace('/', '.');
        }
      }
    }
    // A pattern over tools has no counterpart in an entry, so the whole server waits for its owner.
    String prefix = claudePrefix(server);
    if (words("permissions/deny").anyMatch(rule -> coversMany(rule, prefix))) {
      return "permissions.deny";
    }
    if (denials != null && denials.of(server).anyMatch(ToolDenials.MANY::equals)) {
      return denials.setting();
    }
    if (plugIn != null
        && settings.stream()
            .flatMap(each -> each.path("enabledPlugins").propertyStream())
            .anyMatch(
                each ->
                    each.getKey().startsWith(plugIn + "@") && !each.getValue().asBoolean(true))) {
      return "enabledPlugins";
    }
    return switchedOff.contains(server.toLowerCase(Locale.ROOT))
        ? "mcp-server-enablement.json"
        : null;
  }

  /** The server's tools that the client refuses. */
  List<String> deniedTools(String server) {
    String claude = claudePrefix(server);
    String gemini = "^(mcp_" + Pattern.quote(server) + "_|" + Pattern.quote(server) + "__)";
    return Stream.of(
            words("permissions/deny")
                .filter(rule -> rule.startsWith(claude) && !rule.contains("*"))
                .map(rule -> rule.substring(claude.length())),
            Stream.concat(words("tools/exclude"), words("excludeTools"))
                .map(name -> name.replaceFirst(gemini, "")),
            denials == null
                ? Stream.<String>empty()
                : denials.of(server).filter(name -> !name.equals(ToolDenials.MANY)))
        .flatMap(names -> names)
        .map(name -> name.replaceFirst("(?s)\\(.*", ""))
        .toList();
  }

  private static boolean coversMany(String rule, String prefix) {
    int star = rule.indexOf('*');
    if (star < 0) {
      return prefix.equals(rule + "__");
    }
    return rule.startsWith(prefix) || prefix.startsWith(rule.substring(0, star));
  }

  private String claudePrefix(String server) {
    return "mcp__"
        + (plugIn == null ? server : "plugin_" + plugIn + "_" + server).replaceAll("[^\\w-]", "_")
        + "__";
  }

  private Stream<String> words(String key) {
    return settings.stream()
        .flatMap(each -> each.at("/" + key).valueStream())
        .map(JsonNode::asText);
  }

  private void add(Path file) {
    settings.add(json(file));
  }

  /** A missing node if there is no such file. */
  static JsonNode json(Path file) {
    return Files.exists(file) ? read(file).json() : MissingNode.getInstance();
  }

  private static ConfigNode read(Path file) {
    return Document.read(file, Document.text(file), ClientFile.JSON);
  }
}
