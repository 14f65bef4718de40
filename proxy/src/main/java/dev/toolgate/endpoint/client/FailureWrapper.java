package dev.toolgate.endpoint.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.rule.Exposure;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.shell.Script;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes a command succeed, and say that it failed, for a client that lets no hook replace a failed
 * command's output. The client's file gives the forms, the first of which that fits is used. The
 * last two are those through which the client's permission rules still see each command as it was
 * written.
 */
final class FailureWrapper {
  private static final String COMMAND = "command";

  /**
   * What goes around a command.
   *
   * @param programs it fits a command that runs one of these; with none, any command
   */
  private record Wrapping(Set<String> programs, String before, String after) {
    /** A comment or a here-document would swallow what is added on its own last line. */
    boolean holds(String command) {
      Script script = Dialect.BASH.parse(before + command + after, 0);
      return script.error() == null && (after.startsWith("\n") || endsWithOurs(script.body()));
    }

    private boolean endsWithOurs(Node node) {
      if (node instanceof Node.Sequence sequence && !sequence.items().isEmpty()) {
        return endsWithOurs(sequence.items().get(sequence.items().size() - 1));
      }
      return node instanceof Node.Chain chain
          && chain.rest().get(chain.rest().size() - 1).command() instanceof Node.Simple last
          && last.words().size() == 2
          && after.endsWith("\"" + last.words().get(1).sketch() + "\"");
    }

    boolean surrounds(String command) {
      return command.length() > before.length() + after.length()
          && command.startsWith(before)
          && command.endsWith(after);
    }
  }

  private final JsonNode data;
  private final List<Wrapping> forms;
  private final Pattern failure;

  /** Takes the missing node for a client that needs none. */
  FailureWrapper(JsonNode data) {
    this.data = data;
    forms =
        data.path("forms")
            .valueStream()
            .map(
                form ->
                    new Wrapping(
                        form.path("for")
                            .valueStream()
                            .map(JsonNode::asText)
                            .collect(Collectors.toSet()),
                        form.path("before").asText(),
                        form.path("after").asText()))
            .toList();
    failure = Pattern.compile(data.path("failure").asText());
  }

  /**
   * The input to run in place of the call's own, or that itself. A background command's output is
   * read by a later call.
   */
  ObjectNode wrap(String tool, ObjectNode input, Exposure exposure) {
    String command = command(tool, input);
    if (command == null || input.path(data.path("background").asText()).booleanValue()) {
      return input;
    }
    // A command that is whole, and leaves the wrapping whole, cannot have merged with it.
    if (command.endsWith("\\") || Dialect.BASH.parse(command, 0).error() != null) {
      return input;
    }
    return forms.stream()
        .filter(
            form ->
                form.programs().isEmpty()
                    || !Collections.disjoint(form.programs(), exposure.programs()))
        .filter(form -> form.holds(command))
        .findFirst()
        .map(form -> Json.shallowCopy(input).put(COMMAND, form.before() + command + form.after()))
        .orElse(input);
  }

  /** Whether the payload is of a wrapped command, whose output ends by saying that it failed. */
  boolean failed(JsonNode payload) {
    String command = command(payload.path("tool_name").asText(), payload.path("tool_input"));
    String output = payload.at(data.path("output").asText()).asText();
    return command != null
        && wrapping(command) != null
        && failure
            .matcher(output)
            .region(Math.max(0, output.length() - 100), output.length())
            .find();
  }

  private @Nullable Wrapping wrapping(String command) {
    return forms.stream().filter(form -> form.surrounds(command)).findFirst().orElse(null);
  }

  private @Nullable String command(String tool, JsonNode input) {
    return tool.equals(data.path("tool").textValue()) ? input.path(COMMAND).textValue() : null;
  }
}
