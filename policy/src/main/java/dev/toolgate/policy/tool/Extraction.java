package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.tool.NameHints.Hint;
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
      } else if (inner != null || (guesser != null && !belongsToCommand(key, object, selectors))) {
        List<String> words = NameHints.split(key);
        // The name of a file is its path: {"file": {"name": ...}}.
        Hint hint = outer == Hint.PATH && key.equals("name") ? outer : hint(key, words, object);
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
      add(name, guesser.guess(words, hint, value.textValue(), siblings), value, siblings);
    }
  }

  /** The words of {@code {"command": "ls", "args": [...]}} are judged as part of the command. */
  private boolean belongsToCommand(String key, JsonNode object, @Nullable Selectors selectors) {
    if (guesser == null
        || !NameHints.COMMAND_ARGUMENTS.contains(key)
        || object.get(key).isObject()) {
      return false;
    }
    for (Map.Entry<String, JsonNode> sibling : object.properties()) {
      Selectors declared = selectors == null ? null : selectors.child(sibling.getKey());
      Meaning meaning = declared == null ? null : declared.meaning();
      boolean command =
          meaning == null
              ? hint(sibling.getKey(), NameHints.split(sibling.getKey()), object) == Hint.COMMAND
              : meaning.is(Role.COMMAND);
      if (command && !sibling.getValue().asText("").isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static Hint hint(String key, List<String> words, JsonNode object) {
    return key.equals("program") && NameHints.COMMAND_ARGUMENTS.stream().anyMatch(object::has)
        ? Hint.COMMAND
        : NameHints.hint(words);
  }

  private void add(String name, Meaning meaning, JsonNode value, JsonNode siblings) {
    String text = value.asText();
    if (meaning.is(Role.URL) && meaning.roles().size() > 1) {
      boolean url = Shapes.isWebUrl(text);
      for (Role role : meaning.roles()) {
        // As a path, "http://../../x" is an ordinary relative one.
        if (role == Role.URL ? url : !url || text.contains("..")) {
          found.add(new Argument(name, role, value, false));
        }
      }
      return;
    }
    JsonNode plain =
        meaning.keyed() && value.isTextual()
            ? TextNode.valueOf(text.substring(text.indexOf('=') + 1))
            : value;
    for (Role role : meaning.roles()) {
      switch (role) {
        case TEXT -> {}
        case COMMAND -> found.add(CommandAssembly.assemble(name, value, siblings));
        case HOST -> found.add(new Argument(name, role, withPort(name, value, siblings), false));
        default -> found.add(new Argument(name, role, plain, meaning.tree()));
      }
    }
  }

  /** Joins {@code remoteHost} and {@code remotePort}, which is how targets are written. */
  private static JsonNode withPort(String name, JsonNode host, JsonNode siblings) {
    String key = name.substring(name.lastIndexOf('.') + 1);
    JsonNode port = siblings.path(key.replace("host", "port").replace("Host", "Port"));
    if (port.isMissingNode() || port.equals(host)) {
      port = siblings.path(siblings.has("targetPort") ? "targetPort" : "port");
    }
    if (!host.isTextual() || !(port.isNumber() || port.isTextual())) {
      return host;
    }
    String text = host.textValue();
    boolean bareIpv6 = text.indexOf(':') != text.lastIndexOf(':') && !text.startsWith("[");
    return TextNode.valueOf((bareIpv6 ? "[" + text + "]" : text) + ":" + port.asText());
  }
}
