package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.tool.Names.Hint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One walk over a call's arguments, which collects every value that is more than text. */
final class Extraction {
  private final List<Argument> found = new ArrayList<>(2);
  private final @Nullable Guesser guesser;

  private Extraction(@Nullable Guesser guesser) {
    this.guesser = guesser;
  }

  /** With no guesser, what the selectors do not mention is text. */
  static List<Argument> of(JsonNode arguments, Selectors selectors, @Nullable Guesser guesser) {
    Extraction extraction = new Extraction(guesser);
    extraction.fields("", arguments, selectors, Hint.NONE);
    return extraction.found;
  }

  private void fields(String prefix, JsonNode object, @Nullable Selectors selectors, Hint outer) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      String key = field.getKey();
      String name = prefix.isEmpty() ? key : prefix + '.' + key;
      Selectors inner = selectors == null ? null : selectors.child(key);
      Meaning meaning = inner == null ? null : inner.meaning();
      if (inner != null && meaning != null) {
        declared(name, field.getValue(), object, inner, meaning);
      } else if (inner != null || guesser != null) {
        List<String> words = Names.split(key);
        // The name of a file is its path: {"file": {"name": ...}}.
        Hint hint = outer == Hint.PATH && key.equals("name") ? outer : Names.hint(words);
        undeclared(name, words, hint, field.getValue(), object, inner);
      }
    }
  }

  private void declared(
      String name, JsonNode value, JsonNode siblings, Selectors selectors, Meaning meaning) {
    if (value.isNull() || (meaning.is(Role.TEXT) && !selectors.hasChildren())) {
      return;
    }
    if (value.isObject() && selectors.hasChildren()) {
      fields(name, value, selectors, Hint.NONE);
    } else if (value.isArray() && !meaning.is(Role.COMMAND)) {
      value.forEach(item -> declared(name + "[]", item, siblings, selectors, meaning));
    } else if (value.isArray() && selectors.eachItem()) {
      value.forEach(item -> add(name + "[]", meaning, item, siblings));
    } else {
      add(name, meaning, value, siblings);
    }
  }

  private void undeclared(
      String name,
      List<String> words,
      Hint hint,
      JsonNode value,
      JsonNode siblings,
      @Nullable Selectors selectors) {
    if (value.isObject()) {
      fields(name, value, selectors, hint);
    } else if (value.isArray() && hint == Hint.COMMAND && value.path(0).isTextual()) {
      if (guesser != null) {
        add(name, Meaning.of(Role.COMMAND), value, siblings);
      }
    } else if (value.isArray()) {
      Hint each = hint == Hint.COMMANDS ? Hint.COMMAND : hint;
      value.forEach(item -> undeclared(name + "[]", words, each, item, siblings, selectors));
    } else if (guesser != null && value.isTextual() && !value.textValue().isEmpty()) {
      if (!belongsToCommand(name, siblings)) {
        add(name, guesser.guess(words, hint, value.textValue(), siblings), value, siblings);
      }
    }
  }

  /** The words of {@code {"command": "ls", "args": [...]}} are judged as part of the command. */
  private static boolean belongsToCommand(String name, JsonNode siblings) {
    return name.endsWith("[]")
        && siblings.path("command").isTextual()
        && Names.COMMAND_ARGUMENTS.contains(
            name.substring(name.lastIndexOf('.') + 1, name.length() - 2));
  }

  private void add(String name, Meaning meaning, JsonNode value, JsonNode siblings) {
    for (Role role : meaning.roles()) {
      switch (role) {
        case TEXT -> {}
        case COMMAND -> command(name, value, siblings);
        case HOST -> found.add(new Argument(name, role, withPort(name, value, siblings), false));
        default -> found.add(new Argument(name, role, value, meaning.tree()));
      }
    }
  }

  private void command(String name, JsonNode value, JsonNode siblings) {
    String stdin = null;
    for (String key : Names.COMMAND_INPUTS) {
      stdin = siblings.path(key).isTextual() ? siblings.path(key).textValue() : stdin;
    }
    ArrayNode argv = null;
    for (String key : Names.COMMAND_ARGUMENTS) {
      if (value.isTextual() && siblings.get(key) instanceof ArrayNode words && !words.isEmpty()) {
        argv = argv == null ? JsonNodeFactory.instance.arrayNode().add(value) : argv;
        argv.addAll(words);
      }
    }
    if (argv == null) {
      found.add(new Argument(name, Role.COMMAND, value, false, stdin));
    } else if (value.textValue().chars().allMatch(c -> c > ' ' && ";&|<>$`".indexOf(c) < 0)) {
      found.add(new Argument(name, Role.COMMAND, argv, false, stdin));
    } else {
      // More than a program's name: only a shell can run it, with the further words appended.
      StringBuilder line = new StringBuilder(value.textValue());
      for (int i = 1; i < argv.size(); i++) {
        line.append(" '").append(argv.get(i).asText().replace("'", "'\\''")).append('\'');
      }
      found.add(new Argument(name, Role.COMMAND, TextNode.valueOf(line.toString()), false, stdin));
    }
  }

  /** Joins {@code remoteHost} and {@code remotePort}, which is how targets are written. */
  private static JsonNode withPort(String name, JsonNode host, JsonNode siblings) {
    String key = name.substring(name.lastIndexOf('.') + 1);
    JsonNode port = siblings.path(key.replace("host", "port").replace("Host", "Port"));
    if (port.isMissingNode() || port.equals(host)) {
      port = siblings.path("port");
    }
    if (!host.isTextual() || !(port.isNumber() || port.isTextual())) {
      return host;
    }
    String text = host.textValue();
    boolean bareIpv6 = text.indexOf(':') != text.lastIndexOf(':') && !text.startsWith("[");
    return TextNode.valueOf((bareIpv6 ? "[" + text + "]" : text) + ":" + port.asText());
  }
}
