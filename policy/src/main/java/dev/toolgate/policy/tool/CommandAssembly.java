package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.policy.model.Role;

/** Puts together a command that a call gives in pieces: the program, its words and its input. */
final class CommandAssembly {
  private CommandAssembly() {}

  static Argument assemble(String name, JsonNode command, JsonNode siblings) {
    String stdin = null;
    for (String key : NameHints.COMMAND_INPUTS) {
      stdin = siblings.path(key).isTextual() ? siblings.path(key).textValue() : stdin;
    }
    JsonNode whole = command;
    for (String key : NameHints.COMMAND_ARGUMENTS) {
      whole = append(whole, siblings.path(key));
    }
    return new Argument(name, Role.COMMAND, whole, false, stdin);
  }

  private static JsonNode append(JsonNode command, JsonNode words) {
    if (words.isTextual() && command.isTextual()) {
      return TextNode.valueOf(command.textValue() + " " + words.textValue());
    }
    if (!words.isTextual() && (!words.isArray() || words.isEmpty())) {
      return command;
    }
    if (!command.isTextual() || isProgramName(command.textValue())) {
      ArrayNode argv = JsonNodeFactory.instance.arrayNode();
      for (JsonNode piece : new JsonNode[] {command, words}) {
        argv = piece instanceof ArrayNode list ? argv.addAll(list) : argv.add(piece);
      }
      return argv;
    }
    // More than a program's name: only a shell can run it, with the further words appended.
    StringBuilder line = new StringBuilder(command.textValue());
    words.forEach(
        word -> line.append(" '").append(word.asText().replace("'", "'\\''")).append("'"));
    return TextNode.valueOf(line.toString());
  }

  private static boolean isProgramName(String command) {
    return command.chars().allMatch(c -> c > ' ' && ";&|<>$`".indexOf(c) < 0);
  }
}
