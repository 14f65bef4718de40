package dev.toolgate.config;

import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Durations;
import dev.toolgate.policy.InvalidRule;
import dev.toolgate.policy.model.CallRule;
import dev.toolgate.policy.model.Panel;
import dev.toolgate.policy.model.Verdict;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code rules}, and the approvers that they and {@code approval} name. */
final class RuleReader {
  private static final Duration SHORTEST = Duration.ofSeconds(1);
  private static final Duration LONGEST = Duration.ofDays(366);
  private static final List<Panel.Who> WORDS =
      List.of(Panel.Who.REQUESTER, Panel.Who.ADMINS, Panel.Who.OTHER);

  private RuleReader() {}

  /** A policy's rule. A quorum with no approvers of its own is of those in {@code fallback}. */
  static CallRule read(ConfigNode rule, Panel fallback) {
    rule.only("tool", "when", "after", "budget", "action", "approvers", "quorum", "reason");
    Verdict action = rule.get("action").choice(Verdict.class);
    Panel panel = null;
    for (String key : List.of("approvers", "quorum")) {
      if (rule.get(key).limit(given -> given) != null) {
        if (action != Verdict.APPROVE) {
          throw rule.get(key).error("has no effect without action: approve");
        }
        panel = panel(rule, fallback);
      }
    }
    if (action == Verdict.ALLOW && rule.get("budget").present()) {
      throw rule.get("budget")
          .error("matches the calls that go past it, so it cannot go with action: allow");
    }
    return new CallRule(
        names(rule.get("tool")),
        rule.get("when").limit(ConfigNode::text),
        rule.get("after").limit(RuleReader::after),
        rule.get("budget").limit(RuleReader::budget),
        action,
        panel,
        rule.get("reason").optional(ConfigNode::text),
        rule.line());
  }

  /** A ceiling's rule. A ceiling knows no people and keeps no history. */
  static CallRule ofCeiling(ConfigNode rule) {
    return read(rule.only("tool", "when", "action", "reason"), Panel.DEFAULT);
  }

  /** The {@code approvers} and {@code quorum} in a mapping. */
  static Panel panel(ConfigNode entry, Panel fallback) {
    ConfigNode approvers = entry.get("approvers");
    int quorum = entry.get("quorum").number(1, 100, 1);
    if (approvers.json().isArray()) {
      return new Panel(Panel.Who.NAMED, names(approvers), quorum);
    }
    if (!approvers.present()) {
      return new Panel(fallback.who(), fallback.names(), quorum);
    }
    if (WORDS.stream().noneMatch(word -> word.name().equalsIgnoreCase(approvers.text().strip()))) {
      throw approvers.error(
          "users and groups go in a list, such as [finance]; without one, expected one of requester, admins, other");
    }
    return new Panel(approvers.choice(WORDS), List.of(), quorum);
  }

  /** Each user or group that a policy's entry names as an approver. */
  static List<ConfigNode> approvers(ConfigNode policy) {
    return Stream.concat(Stream.of(policy.get("approval")), policy.get("rules").items().stream())
        .map(entry -> entry.get("approvers"))
        .filter(approvers -> approvers.json().isArray())
        .flatMap(approvers -> approvers.items().stream())
        .toList();
  }

  /** The error at the expression's own line. */
  static ConfigException locate(ConfigNode entry, InvalidRule fault) {
    ConfigNode rule = entry.get("rules").items().get(fault.index());
    return (fault.inSum() ? rule.get("budget").get("sum") : rule.get("when"))
        .error(String.valueOf(fault.getMessage()));
  }

  private static List<String> names(ConfigNode node) {
    List<String> names = node.json().isArray() ? node.list(ConfigNode::text) : List.of(node.text());
    if (names.isEmpty()) {
      throw node.error("is empty; expected at least one name");
    }
    return names;
  }

  private static CallRule.After after(ConfigNode after) {
    after.only("tool", "within");
    return new CallRule.After(names(after.get("tool")), window(after.get("within")));
  }

  private static CallRule.Budget budget(ConfigNode budget) {
    budget.only("sum", "max", "per");
    ConfigNode max = budget.get("max");
    String digits = max.text().strip();
    if (!digits.matches("\\d{1,18}(\\.\\d{1,18})?")) {
      throw max.expected("a number that is not negative, such as 1000 or 99.50");
    }
    return new CallRule.Budget(
        budget.get("sum").limit(ConfigNode::text),
        new BigDecimal(digits),
        window(budget.get("per")));
  }

  private static CallRule.Window window(ConfigNode time) {
    Duration length = time.duration(SHORTEST, LONGEST);
    return new CallRule.Window(length, Durations.format(length));
  }
}
