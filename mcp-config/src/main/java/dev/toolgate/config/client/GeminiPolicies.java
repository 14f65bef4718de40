package dev.toolgate.config.client;

import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** The rules in Gemini CLI's {@code policies/*.toml} that deny a server's tools. */
final class GeminiPolicies implements ToolDenials {
  private static final List<String> SYSTEM =
      List.of(
          "/etc/gemini-cli/policies",
          "/Library/Application Support/GeminiCli/policies",
          "C:/ProgramData/gemini-cli/policies");

  /** The rules of each place. Priorities count only among those of one. */
  private final List<List<ConfigNode>> places = new ArrayList<>();

  GeminiPolicies(ClientFile file, Path home, Stream<String> configured) {
    Stream.of(
            Stream.of(file.directory().resolve("policies"), home.resolve(".gemini/policies")),
            SYSTEM.stream().map(Path::of),
            configured.map(
                path ->
                    path.startsWith("~/")
                        ? home.resolve(path.substring(2))
                        : file.directory().resolveSibling(path)))
        .flatMap(paths -> paths)
        .distinct()
        .filter(Files::exists)
        .forEach(place -> places.add(rules(place)));
  }

  private static List<ConfigNode> rules(Path place) {
    try (Stream<Path> files = Files.isDirectory(place) ? Files.list(place) : Stream.of(place)) {
      return files
          .filter(file -> file.toString().endsWith(".toml"))
          .sorted()
          .flatMap(file -> Document.toml(file, Document.text(file)).get("rule").items().stream())
          .toList();
    } catch (IOException e) {
      throw new ConfigException(place + ": cannot be read, so what it denies is not known");
    }
  }

  @Override
  public String setting() {
    return "a rule in policies/*.toml";
  }

  @Override
  public Stream<String> of(String server) {
    return places.stream()
        .flatMap(
            rules ->
                rules.stream()
                    .filter(GeminiPolicies::denies)
                    .flatMap(
                        denial ->
                            tools(denial, server)
                                .filter(
                                    tool ->
                                        rules.stream()
                                            .noneMatch(
                                                rule -> lifts(rule, denial, server, tool)))));
  }

  /**
   * An entry cannot refuse a tool for some arguments only, so such a rule refuses it altogether.
   */
  private static boolean denies(ConfigNode rule) {
    return rule.get("decision").text("").equalsIgnoreCase("deny")
        && !words(rule.get("modes")).equals(List.of("plan"));
  }

  private static boolean lifts(ConfigNode rule, ConfigNode denial, String server, String tool) {
    return Set.of("allow", "ask_user").contains(rule.get("decision").text(""))
        && Set.of("mcpName", "toolName", "decision", "priority")
            .containsAll(rule.entries().keySet())
        && rule.json().path("priority").asDouble() > denial.json().path("priority").asDouble()
        && rule.get("mcpName").text("").equals(server)
        && (!rule.get("toolName").present()
            || words(rule.get("toolName")).stream()
                .anyMatch(name -> name.equals("*") || name.equals(tool)));
  }

  private static Stream<String> tools(ConfigNode rule, String server) {
    String named = rule.get("mcpName").text("");
    boolean shell = rule.get("commandPrefix").present() || rule.get("commandRegex").present();
    if (shell || !(named.isEmpty() || named.equals("*") || named.equalsIgnoreCase(server))) {
      return Stream.empty();
    }
    List<String> names =
        rule.get("toolName").present() ? words(rule.get("toolName")) : List.of("*");
    return names.stream()
        .flatMap(
            name -> {
              String qualified =
                  name.replaceFirst("^(mcp_\\*_|\\*__)", Matcher.quoteReplacement(server + "__"));
              return Stream.of(
                      ToolDenials.under("mcp_" + server + "_", qualified),
                      ToolDenials.under(server + "__", qualified),
                      named.isEmpty() ? Stream.<String>empty() : ToolDenials.under("", name))
                  .flatMap(tools -> tools);
            });
  }

  private static List<String> words(ConfigNode node) {
    return node.json().isTextual() ? List.of(node.text()) : node.list(ConfigNode::text);
  }
}
