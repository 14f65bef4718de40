package dev.toolgate.approval;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.audit.Redactor;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.text.Visible;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What two calls must share for one allowance to cover both: a command and its directory, a file
 * tool's paths, or else all the arguments.
 *
 * @param runs whether the call runs commands, so that no allowance is wider than this
 */
record Fingerprint(boolean runs, JsonNode shared) {
  /** A shell tool's arguments that cannot change what a command does. */
  private static final Set<String> INCIDENTAL =
      Set.of("description", "explanation", "reason", "title");

  static Fingerprint of(Facts facts, ObjectNode arguments) {
    if (facts.runsCommands()) {
      ObjectNode shared = Json.object().put("in", requireNonNullElse(facts.cwd(), "."));
      // Standard input, variables and a terminal's process id all count.
      arguments.properties().stream()
          .filter(member -> !incidental(member.getKey(), member.getValue(), facts))
          .forEach(
              member -> shared.withObjectProperty("with").set(member.getKey(), member.getValue()));
      return new Fingerprint(true, shared);
    }
    if ((facts.kind() == ToolKind.READ || facts.kind() == ToolKind.EDIT)
        && !facts.paths().isEmpty()) {
      return new Fingerprint(
          false,
          Json.array(
              facts.paths().stream()
                  .map(use -> use.access() + " " + use.path())
                  .sorted()
                  .distinct()
                  .toList()));
    }
    return new Fingerprint(false, arguments);
  }

  /** A name alone does not make it so: {@code on_timeout} may well hold a command. */
  private static boolean incidental(String name, JsonNode value, Facts facts) {
    return name.toLowerCase(Locale.ROOT).contains("timeout")
        ? value.asText().matches("[\\d.]+")
        : INCIDENTAL.contains(name)
            && value.isTextual()
            && !facts.commands().contains(value.textValue());
  }

  String digest() {
    return Json.digest(shared);
  }

  /** For the list of allowances. */
  String words(Redactor redactor, Facts facts) {
    JsonNode masked = redactor.arguments(shared, CallMask.of(facts));
    String text =
        runs
            ? Json.text(masked.path("with")) + " in " + masked.path("in").asText()
            : masked.isArray()
                ? masked.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "))
                : Json.text(masked);
    return Visible.shortened(text, 500);
  }
}
