package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.tool.Meaning.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The argv that a tool builds from its arguments, for a tool that passes them on to a program.
 *
 * @param template its words. One that ends in {@code {name}} is left out if that argument is empty,
 *     is repeated for an array, and becomes {@code --key=value} for each field of an object
 * @param options the meanings of the values of the program's options
 */
record ProgramCall(List<String> template, Map<String, Meaning> options) {
  private static final Pattern SLOT = Pattern.compile("(.*)\\{(\\w+)}");

  /** The values of the options; and, if the call runs a command, the argv itself. */
  List<Argument> arguments(Fields call, boolean runs) {
    List<Argument> found = new ArrayList<>();
    List<String> declared = argv(call, call::declares);
    List<String> all = argv(call, name -> true);
    read(declared, runs, true, found);
    if (!all.equals(declared)) {
      read(all, runs, false, found);
    }
    return found;
  }

  private List<String> argv(Fields call, Predicate<String> taken) {
    List<String> argv = new ArrayList<>();
    for (String word : template) {
      Matcher slot = SLOT.matcher(word);
      if (!slot.matches()) {
        argv.add(word);
      } else if (taken.test(slot.group(2))) {
        words(call.get(slot.group(2))).forEach(each -> argv.add(slot.group(1) + each));
      }
    }
    return argv;
  }

  private static List<String> words(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .filter(flag -> !flag.getValue().isNull() && !flag.getValue().equals(BooleanNode.FALSE))
          .map(
              flag ->
                  "--"
                      + flag.getKey()
                      + (flag.getValue().isBoolean() ? "" : "=" + text(flag.getValue())))
          .toList();
    }
    if (value.isArray()) {
      return value.valueStream().map(ProgramCall::text).toList();
    }
    return value.asText("").isEmpty() ? List.of() : List.of(value.asText());
  }

  /** JavaScript turns a list into its items with commas between them. */
  private static String text(JsonNode value) {
    return String.join(",", Fields.texts(value));
  }

  private void read(List<String> argv, boolean runs, boolean declared, List<Argument> found) {
    if (runs) {
      JsonNode command = ToolData.JSON.valueToTree(argv);
      found.add(new Argument(argv.get(0), Role.COMMAND, command, false, null, declared));
    }
    for (int i = 0; i < argv.size(); i++) {
      String word = argv.get(i);
      int end = endOfOption(word);
      String option =
          word.startsWith("--") ? word.substring(0, end).replace('_', '-') : shortOption(word, end);
      Meaning meaning = options.get(option);
      if (meaning == null || (end == word.length() && i + 1 == argv.size())) {
        continue;
      }
      String text =
          end == word.length()
              ? argv.get(i + 1)
              : word.substring(word.charAt(end) == '=' ? end + 1 : end);
      for (JsonNode value : meaning.values(TextNode.valueOf(text))) {
        for (Role role : meaning.roles(value)) {
          found.add(new Argument(option, role, value, meaning.has(Trait.TREE), null, declared));
        }
      }
    }
  }

  /**
   * Where the option's name ends. In a group such as {@code -Rf}, the first known letter counts.
   */
  private int endOfOption(String word) {
    for (int end = 2; end <= word.length() && word.startsWith("-"); end++) {
      if (word.startsWith("=", end)
          || (!word.startsWith("--") && options.containsKey(shortOption(word, end)))) {
        return end;
      }
    }
    return word.length();
  }

  private static String shortOption(String word, int end) {
    return word.startsWith("-") ? "-" + word.charAt(end - 1) : "";
  }
}
