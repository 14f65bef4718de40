package dev.toolgate.approval;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Who must agree to a request, and who has.
 *
 * @param approvers those who may approve it now, the requester first
 * @param agreed the votes that count, or that counted when it was settled
 * @param lapsed the votes of those who may no longer approve it
 */
public record Quorum(int needed, List<String> approvers, List<String> agreed, List<String> lapsed) {
  /** False while too few people may approve. */
  public boolean reachable() {
    return approvers.size() >= needed;
  }

  /** How far a pending request has come. */
  public String progress() {
    return agreed.isEmpty()
        ? "Nobody has agreed yet."
        : "Agreed so far: " + names(agreed) + ". It needs " + (needed - agreed.size()) + " more.";
  }

  /** What keeps a pending request back, other than people who have yet to answer. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (String name : lapsed) {
      warnings.add(
          "The vote of "
              + FormerPeople.shown(name)
              + " no longer counts, since they may no longer approve it.");
    }
    if (!reachable()) {
      warnings.add(
          "It cannot be allowed: "
              + (approvers.isEmpty()
                  ? "nobody may approve it."
                  : needed + " people must agree, and only " + names(approvers) + " may."));
    }
    return warnings;
  }

  public static String names(List<String> people) {
    return people.stream().map(FormerPeople::shown).collect(Collectors.joining(", "));
  }
}
