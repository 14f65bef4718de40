package dev.toolgate.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.sql.SqlClients;
import dev.toolgate.policy.tool.ToolConfig;
import dev.toolgate.policy.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a caller asks of a server. */
public record Action(Type type, ToolName name, ToolSpec spec, ObjectNode arguments) {
  private static final int LONGEST_QUICK_COMMAND = 1024;
  private static final List<String> MULTIPLYING = List.of("{", "(", "$", "done");

  private static final ToolSpec READS_URI = ToolSpec.of(ToolKind.READ, Map.of("uri", Role.URL));

  /** Only a tool call can wait for a person, so for the others every ask is a denial. */
  public enum Type {
    TOOL,
    PROMPT,
    RESOURCE
  }

  public static Action tool(ToolName name, ToolSpec spec, ObjectNode arguments) {
    return new Action(Type.TOOL, name, spec, arguments);
  }

  /**
   * Getting a prompt. Servers often back a prompt with the tool of the same name, so its arguments
   * have that tool's roles.
   *
   * @param namesake that tool, or what is known of it if the server offers none
   * @param configured what the server's entry says of that tool
   */
  public static Action prompt(
      ToolName name,
      ToolSpec namesake,
      @Nullable ToolConfig configured,
      @Nullable String profile,
      ObjectNode arguments) {
    ToolConfig reading =
        new ToolConfig(ToolKind.READ, configured == null ? Map.of() : configured.arguments());
    ToolSpec spec =
        namesake.kind().runsCommands()
            ? namesake
            : ToolSpec.describe(name.own(), null, reading, profile, false);
    return new Action(Type.PROMPT, name, spec, arguments);
  }

  /** Reading or watching a resource. A {@code file:} URI is a read of that file. */
  public static Action resource(String server, String uri) {
    return new Action(
        Type.RESOURCE,
        ToolName.of(server, "resources/read"),
        READS_URI,
        JsonNodeFactory.instance.objectNode().put("uri", uri));
  }

  /** Whether judging it may be too slow for an event loop, as far as a glance can tell. */
  public boolean mayTakeLong() {
    return spec.takes(Role.SQL)
        || SqlClients.mayBeIn(arguments)
        || weight(arguments) > LONGEST_QUICK_COMMAND;
  }

  /**
   * The length of the texts, any of which may be a command. One that may expand, loop or define a
   * function counts as long.
   */
  private static long weight(JsonNode value) {
    String text = value.isTextual() ? value.textValue() : "";
    long weight =
        1L + (Lists.any(MULTIPLYING, text::contains) ? LONGEST_QUICK_COMMAND : text.length());
    for (JsonNode child : value) {
      weight += weight(child);
    }
    return weight;
  }
}
