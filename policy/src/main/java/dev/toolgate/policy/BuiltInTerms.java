package dev.toolgate.policy;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.Verdict;
import java.util.List;

/** How the findings on a client's built-in tool differ from those on a server's. */
final class BuiltInTerms {
  private BuiltInTerms() {}

  /**
   * What needs {@code confirm} goes to a person, since these tools have no such argument.
   *
   * @param deferred whether a soft ask is left to the client
   */
  static void apply(List<Finding> findings, boolean deferred) {
    findings.replaceAll(
        each ->
            each.verdict() == Verdict.CONFIRM
                ? Finding.ask(each.kind(), each.rule(), each.reason()).at(each.place())
                : each);
    if (deferred && findings.removeIf(Finding::isSoftAsk)) {
      findings.add(
          0,
          new Finding(
              Kind.DEFERRED,
              Verdict.ALLOW,
              "clientTools",
              "This policy has `clientTools: defer`, so the client's own prompt decides in place of a soft ask."));
    }
  }
}
