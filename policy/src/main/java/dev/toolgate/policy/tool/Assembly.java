package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts together what a call gives in pieces: a command with its words and its input, or a host with
 * its port. The first reading has the declared pieces alone. The server may ignore any other piece,
 * add it, or take it in place of a declared one, and each of those is a further reading.
 */
final class Assembly {
  /** The readings may hold this many characters, and {@link #TIMES} the call's own. */
  private static final int FREE = 1 << 16;

  private static final int TIMES = 8;
  private static final int MOST_PIECES = 8;

  private final JsonNode call;
  private final List<Argument> found;
  private long allowed = FREE;
  private long spent;
  private boolean refused;

  Assembly(JsonNode call, List<Argument> found) {
    this.call = call;
    this.found = found;
  }

  void command(String name, JsonNode command, Fields siblings, boolean declared) {
    if (refused) {
      return;
    }
    List<String> words = siblings.spellings(NameHints.COMMAND_ARGUMENTS);
    List<String> inputs = siblings.spellings(NameHints.COMMAND_INPUTS);
    if (words.isEmpty() && inputs.isEmpty()) {
      found.add(new Argument(name, Role.COMMAND, command, false, null, declared));
      return;
    }
    if (words.size() + inputs.size() > MOST_PIECES) {
      refuse(name, Role.COMMAND);
      return;
    }
    List<List<String>> wordChoices = choices(words, siblings);
    List<List<String>> inputChoices = choices(inputs, siblings);
    for (int w = 0; w < wordChoices.size() && !refused; w++) {
      JsonNode whole = command;
      for (String key : wordChoices.get(w)) {
        whole = append(whole, siblings.get(key));
      }
      for (int i = 0; i < inputChoices.size(); i++) {
        List<JsonNode> input = inputChoices.get(i).stream().map(siblings::get).toList();
        // A server may turn a list into text in its own way, so what it feeds in is not known.
        boolean known = input.stream().noneMatch(JsonNode::isContainerNode);
        List<String> texts =
            input.stream().filter(JsonNode::isTextual).map(JsonNode::textValue).toList();
        String stdin = texts.isEmpty() ? null : String.join("\n", texts);
        if (known) {
          add(name, Role.COMMAND, whole, stdin, declared && w + i == 0);
        } else {
          refuse(name, Role.COMMAND);
        }
      }
    }
  }

  /** The sets of these keys that a server might read, beginning with the declared ones. */
  private static List<List<String>> choices(List<String> keys, Fields siblings) {
    List<String> declared = keys.stream().filter(siblings::declares).toList();
    LinkedHashSet<List<String>> choices = new LinkedHashSet<>(List.of(declared));
    for (String key : keys) {
      if (!declared.contains(key)) {
        choices.add(List.of(key));
        choices.add(Stream.concat(declared.stream(), Stream.of(key)).toList());
      }
    }
    choices.add(keys);
    return new ArrayList<>(choices);
  }

  /** Joins {@code remoteHost} and {@code remotePort}, which is how targets are written. */
  void host(String name, JsonNode host, Fields siblings, boolean declared) {
    if (refused) {
      return;
    }
    String key = name.substring(name.lastIndexOf('.') + 1);
    String own = key.replace("host", "port").replace("Host", "Port");
    List<String> ports =
        siblings.spellings(
            new LinkedHashSet<>(
                List.of(own.equals(key) ? "targetPort" : own, "targetPort", "port")));
    JsonNode first =
        ports.stream()
            .filter(siblings::declares)
            .findFirst()
            .map(siblings::get)
            .orElse(MissingNode.getInstance());
    if (ports.size() > MOST_PIECES) {
      refuse(name, Role.HOST);
      return;
    }
    add(name, Role.HOST, withPort(host, first), null, declared);
    for (String port : ports) {
      if (!siblings.declares(port)) {
        add(name, Role.HOST, withPort(host, siblings.get(port)), null, false);
      }
    }
  }

  private void add(
      String name, Role role, JsonNode value, @Nullable String stdin, boolean declared) {
    spent += value.toString().length() + (stdin == null ? 0L : stdin.length());
    if (spent > FREE && allowed == FREE) {
      allowed += (long) TIMES * call.toString().length();
    }
    if (spent > allowed) {
      refuse(name, role);
    } else if (!refused) {
      found.add(new Argument(name, role, value, false, stdin, declared));
    }
  }

  /** A malformed argument denies the call, so nothing more needs to be put together. */
  private void refuse(String name, Role role) {
    if (!refused) {
      found.add(new Argument(name, role, MissingNode.getInstance(), false));
    }
    refused = true;
  }

  private static JsonNode withPort(JsonNode host, JsonNode port) {
    if (!host.isTextual() || !(port.isNumber() || port.isTextual())) {
      return host;
    }
    String text = host.textValue();
    boolean bareIpv6 = text.indexOf(':') != text.lastIndexOf(':') && !text.startsWith("[");
    return TextNode.valueOf((bareIpv6 ? "[" + text + "]" : text) + ":" + port.asText());
  }

  private static JsonNode append(JsonNode command, JsonNode words) {
    if (words.isTextual() && command.isTextual()) {
      return TextNode.valueOf(command.textValue() + " " + words.textValue());
    }
    if (!words.isTextual() && (!words.isArray() || words.isEmpty())) {
      return command;
    }
    if (!command.isTextual()
        || isProgramName(command.textValue())
        || words.valueStream().anyMatch(JsonNode::isContainerNode)) {
      ArrayNode argv = JsonNodeFactory.instance.arrayNode();
      for (JsonNode piece : new JsonNode[] {command, words}) {
        argv = piece instanceof ArrayNode list ? argv.addAll(list) : argv.add(piece);
      }
      return argv;
    }
    // More than a program's name: only a shell can run it, with the further words appended.
    StringBuilder line = new StringBuilder(command.textValue());
    words.forEach(word -> line.append(' ').append(Words.singleQuoted(word.asText())));
    return TextNode.valueOf(line.toString());
  }

  private static boolean isProgramName(String command) {
    return command.chars().allMatch(c -> c > ' ' && ";&|<>$`".indexOf(c) < 0);
  }
}
