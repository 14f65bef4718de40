package dev.toolgate.tuning;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.CallRule;
import dev.toolgate.policy.model.CommandRule;
import dev.toolgate.policy.model.CommandsSpec;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.program.Launchers;
import dev.toolgate.policy.rule.CommandJudge;
import dev.toolgate.policy.rule.CommandPrefix;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The narrowest rule of its kind for some approved calls.
 *
 * @param key the policy's list that would take it
 * @param widen gives a policy with the rule, which it marks as standing at {@link #PLACE}
 * @param directory that of an allowance, which takes no other policy to be judged
 */
record RuleDraft(
    String key, ObjectNode rule, UnaryOperator<PolicySpec> widen, @Nullable String directory) {
  static final String PLACE = "suggested";

  private static final int LONGEST_VALUE = 200;
  private static final Pattern DIRECTING =
      Pattern.compile(
          "(?i)code|(?<!de|sub)script|sql|query|statement|expression|function|command|cmd|program|url|uri\\b|endpoint");
  private static final Pattern SUBCOMMAND = Pattern.compile("[a-z][\\w:-]*");

  /**
   * What calls must share to get one rule: a command's first words, a tool and a directory, or a
   * tool.
   */
  record Topic(String policy, List<String> words, String tool, @Nullable String directory) {}

  /** None for a call that only a wide rule would cover. */
  static List<Topic> topics(Question asked) {
    Facts facts = asked.facts();
    String policy = asked.policy().name();
    // A client of a database is an interpreter too.
    if (!facts.sql().isEmpty()) {
      return List.of();
    }
    if (facts.runsCommands()) {
      boolean stars = !CommandJudge.presetsRestrict(asked.policy().policy().spec().commands());
      return facts.parts().stream()
          .filter(RuleDraft::needsRule)
          .map(part -> new Topic(policy, stars ? leading(part) : arguments(part), "", null))
          .distinct()
          .toList();
    }
    if (facts.paths().isEmpty()) {
      boolean plain =
          facts.kind() == ToolKind.OTHER
              || facts.kind() == ToolKind.READ
              || facts.kind() == ToolKind.EDIT;
      return plain && asked.call().tool().matches("[^*?]+")
          ? List.of(new Topic(policy, List.of(), asked.call().tool(), null))
          : List.of();
    }
    Set<String> directories =
        facts.paths().stream()
            .map(use -> use.path().replaceFirst("/[^/]*$", ""))
            .collect(Collectors.toSet());
    String directory = directories.iterator().next();
    // A directory near the root, such as a home, holds too much.
    return directories.size() == 1
            && directory.matches("(?!/(home|Users)/[^/]+$)(\\w:)?(/[^/*?]+){2,}")
        ? List.of(new Topic(policy, List.of(), asked.call().tool(), directory))
        : List.of();
  }

  private static boolean needsRule(Part part) {
    List<String> words = CommandPrefix.fromProgram(part);
    return part.rule() == null
        && part.reason() == null
        && !words.isEmpty()
        && !Launchers.isLauncher(words.get(0))
        && part.words().stream().allMatch(word -> word.known() && word.role() != WordRole.COMMAND)
        && words.stream().noneMatch(word -> word.contains("*"))
        && !Launchers.leaveOpen(arguments(part));
  }

  /** A part's words without its assignments and redirections. */
  private static List<String> arguments(Part part) {
    return CommandPrefix.fromProgram(part).stream()
        .takeWhile(word -> !word.matches("(?s)(\\d*|&)[<>].*"))
        .toList();
  }

  /**
   * A program with its subcommand, such as {@code npm test}; or else all the words, so that no rule
   * is for a whole program.
   */
  private static List<String> leading(Part part) {
    List<String> words = arguments(part);
    boolean subcommand =
        words.size() > 1
            && SUBCOMMAND.matcher(words.get(1)).matches()
            && part.words().stream()
                .anyMatch(word -> word.text().equals(words.get(1)) && word.role() == WordRole.DATA);
    return subcommand ? CommandPrefix.of(part).map(CommandPrefix::words).orElse(words) : words;
  }

  /** Null if the calls differ in something that no rule should leave open. */
  static @Nullable RuleDraft of(Topic topic, List<Question> approved) {
    if (!topic.words().isEmpty()) {
      return forCommand(topic.words(), approved);
    }
    ObjectNode rule = Json.object().put("tool", topic.tool());
    if (topic.directory() != null) {
      return new RuleDraft(
          "allowances", rule.put("pathPrefix", topic.directory()), spec -> spec, topic.directory());
    }
    List<ObjectNode> calls =
        approved.stream().map(asked -> asked.judged().action().arguments()).toList();
    if (calls.stream()
        .flatMap(JsonNode::propertyStream)
        .filter(RuleDraft::directs)
        .map(Map.Entry::getKey)
        .distinct()
        .anyMatch(name -> !isConstant(name, calls))) {
      return null;
    }
    String when = condition(calls);
    if (when != null) {
      rule.put("when", when);
    }
    CallRule added =
        new CallRule(List.of(topic.tool()), when, null, null, Verdict.ALLOW, null, null, PLACE);
    return new RuleDraft(
        "rules",
        rule.put("action", "allow"),
        spec -> spec.toBuilder().rules(plus(spec.rules(), added)).build(),
        null);
  }

  /**
   * It spells out all the words that the commands share, and ends in a star only if they differ
   * after those.
   */
  private static RuleDraft forCommand(List<String> topic, List<Question> approved) {
    boolean stars =
        !CommandJudge.presetsRestrict(approved.get(0).policy().policy().spec().commands());
    List<List<String>> commands =
        approved.stream()
            .flatMap(asked -> asked.facts().parts().stream())
            .filter(
                part -> needsRule(part) && (stars ? leading(part) : arguments(part)).equals(topic))
            .map(RuleDraft::arguments)
            .distinct()
            .toList();
    List<String> first = commands.get(0);
    int shared =
        (int)
            IntStream.range(0, first.size())
                .takeWhile(
                    at ->
                        commands.stream()
                            .allMatch(
                                words -> words.size() > at && words.get(at).equals(first.get(at))))
                .count();
    CommandPrefix prefix = new CommandPrefix(first.subList(0, shared));
    String match = commands.size() == 1 ? prefix.toString() : prefix.pattern();
    CommandRule added = new CommandRule(match, Verdict.ALLOW, null, PLACE);
    return new RuleDraft(
        "commands.rules",
        Json.object().put("match", match).put("action", "allow"),
        spec -> {
          CommandsSpec old = spec.commands();
          return spec.toBuilder()
              .commands(
                  new CommandsSpec(
                      old.allowlist(),
                      old.programs(),
                      plus(old.rules(), added),
                      old.presets(),
                      old.unanalysable()))
              .build();
        },
        null);
  }

  /**
   * It holds each argument to the value that it always had, and each number to the range that it
   * kept. Null if there is no such argument.
   */
  private static @Nullable String condition(List<ObjectNode> calls) {
    List<String> terms = new ArrayList<>();
    calls
        .get(0)
        .forEachEntry(
            (name, first) -> {
              List<JsonNode> values =
                  calls.stream().map(arguments -> arguments.path(name)).distinct().toList();
              String argument =
                  name.matches("[a-z]\\w*")
                      ? "args." + name
                      : "args[" + Json.text(TextNode.valueOf(name)) + "]";
              if (isConstant(name, calls)) {
                terms.add(argument + " == " + Json.text(first));
              } else if (values.stream().allMatch(JsonNode::isNumber)) {
                List<JsonNode> sorted =
                    values.stream()
                        .sorted(Comparator.comparingDouble(JsonNode::doubleValue))
                        .toList();
                terms.add(
                    argument
                        + " >= "
                        + (sorted.get(0).doubleValue() < 0 ? Json.text(sorted.get(0)) : "0"));
                terms.add(argument + " <= " + Json.text(sorted.get(sorted.size() - 1)));
              }
            });
    return terms.isEmpty() ? null : String.join(" && ", terms);
  }

  private static boolean isConstant(String name, List<ObjectNode> calls) {
    JsonNode first = calls.get(0).path(name);
    return first.isValueNode()
        && first.asText().length() <= LONGEST_VALUE
        && calls.stream().allMatch(arguments -> arguments.path(name).equals(first));
  }

  /** Whether an argument, or one inside it, may say what code runs or where data goes. */
  private static boolean directs(Map.Entry<String, JsonNode> argument) {
    JsonNode value = argument.getValue();
    return (!value.isNumber() && DIRECTING.matcher(argument.getKey()).find())
        || (value.isArray()
                ? value.valueStream().flatMap(JsonNode::propertyStream)
                : value.propertyStream())
            .anyMatch(RuleDraft::directs);
  }

  private static <T> List<T> plus(List<T> list, T item) {
    return Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
