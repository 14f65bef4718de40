package dev.toolgate.tuning;

import dev.toolgate.audit.AuditScan;
import dev.toolgate.audit.Event;
import dev.toolgate.config.Config;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.store.Database;
import dev.toolgate.tuning.RecordJudge.Judged;
import dev.toolgate.upstream.Tool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds rules for what people keep approving. Each is tried on the recorded calls: it must spare
 * several questions, and match no call that was denied or was a hard ask. Each instance runs once.
 */
public final class Suggester {
  /** How far back it looks, unless told otherwise. */
  public static final Duration MONTH = Duration.ofDays(30);

  private static final int FEWEST = 3;
  private static final int MOST = 50;

  /**
   * Each is held with its evaluation. Past either limit, only denials and hard asks are looked at.
   */
  private static final int MOST_APPROVALS = 10_000;

  private static final long MOST_COST = 100 << 20;

  private static final int EXAMPLES = 3;
  private static final Set<Event.Type> ANSWERS =
      EnumSet.of(
          Event.Type.APPROVAL_REQUESTED,
          Event.Type.PERMISSION_GRANTED,
          Event.Type.PERMISSION_DENIED,
          Event.Type.PERMISSION_TIMEOUT);

  private final RecordJudge judge;
  private final Map<String, RecordedCall> open = new HashMap<>();
  private final Map<RuleDraft.Topic, List<Question>> approved = new LinkedHashMap<>();
  private final Set<String> denied = new HashSet<>();
  private int approvals;
  private long cost;

  /** A rule that would have saved questions, with what adds it to a policy. */
  private record Candidate(
      RuleDraft.Topic topic,
      RuleDraft draft,
      Function<PolicyConfig, Policy> widened,
      Suggestion suggestion) {}

  public Suggester(Config config, List<Tool> tools) {

    judge = new RecordJudge(config, tools);
  }

  /** The suggestions that save the most questions come first. Blocks. */
  public List<Suggestion> run(Database database, Instant since) {
    AuditScan scan = new AuditScan(database, since, Long.MAX_VALUE);
    scan.read(ANSWERS, entry -> take(RecordedCall.of(entry)), share -> {});
    List<Candidate> candidates = new ArrayList<>();
    approved.forEach((topic, asked) -> candidate(topic, asked).ifPresent(candidates::add));
    if (candidates.isEmpty()) {
      return List.of();
    }
    // An agent can cause any number of objections, so they are read again and never held.
    scan.read(
        ANSWERS,
        entry -> {
          RecordedCall call = RecordedCall.of(entry);
          if (isObjection(call)) {
            candidates.removeIf(candidate -> matches(candidate, call));
          }
        },
        share -> {});
    return candidates.stream()
        .map(Candidate::suggestion)
        .sorted(Comparator.comparingInt(suggestion -> -suggestion.saved()))
        .limit(MOST)
        .toList();
  }

  private void take(RecordedCall record) {
    if (record.type() == Event.Type.APPROVAL_REQUESTED) {
      if (record.findings() != null && !isHard(record) && !record.masked()) {
        open.put(record.approval(), record);
      }
      return;
    }
    RecordedCall call = open.remove(record.approval());
    if (record.type() == Event.Type.PERMISSION_DENIED && record.approval() != null) {
      denied.add(record.approval());
    } else if (record.type() == Event.Type.PERMISSION_GRANTED
        && call != null
        && approvals++ < MOST_APPROVALS
        && cost < MOST_COST) {
      noteApproval(call);
    }
  }

  /** A hook's denial has no request, and says all itself. */
  private boolean isObjection(RecordedCall record) {
    return record.findings() != null
        && (record.type() == Event.Type.APPROVAL_REQUESTED
            ? isHard(record) || denied.contains(record.approval())
            : record.type() == Event.Type.PERMISSION_DENIED);
  }

  /** A person's yes stood in for {@code confirm}, which no rule can. */
  private static boolean isHard(RecordedCall call) {
    return call.findings() != null
        && call.findings().stream()
            .anyMatch(found -> found.verdict() != Verdict.ALLOW && !found.is(Finding.Kind.MODE));
  }

  private void noteApproval(RecordedCall call) {
    PolicyConfig policy = judge.policy(call);
    Judged now = policy == null ? null : judge.judge(call, policy.policy());
    // Cutting a file's content leaves its path as it was.
    if (policy != null
        && now != null
        && now.decision(policy) == Decision.SOFT_ASK
        && (!call.cut() || now.evaluation().kind() == ToolKind.EDIT)) {
      cost += now.evaluation().cost();
      Question asked = new Question(call, policy, now);
      RuleDraft.topics(asked)
          .forEach(topic -> approved.computeIfAbsent(topic, key -> new ArrayList<>()).add(asked));
    }
  }

  private Optional<Candidate> candidate(RuleDraft.Topic topic, List<Question> asked) {
    RuleDraft draft = asked.size() < FEWEST ? null : RuleDraft.of(topic, asked);
    if (draft == null) {
      return Optional.empty();
    }
    Map<String, Policy> compiled = new HashMap<>();
    Function<PolicyConfig, Policy> widened =
        policy ->
            compiled.computeIfAbsent(
                policy.digest(),
                digest ->
                    Policy.compile(
                        draft.widen().apply(policy.policy().spec()), policy.policy().machine()));
    List<RecordedCall> saved;
    try {
      saved =
          asked.stream()
              .filter(each -> saves(draft, each, widened.apply(each.policy())))
              .map(Question::call)
              .toList();
    } catch (IllegalArgumentException inexpressible) {
      return Optional.empty();
    }
    if (saved.size() < FEWEST) {
      return Optional.empty();
    }
    String id =
        Json.digest(Json.array().add(topic.policy()).add(draft.key()).add(draft.rule()))
            .substring(0, 16);
    List<String> examples =
        saved.stream().map(RecordedCall::example).distinct().limit(EXAMPLES).toList();
    Suggestion suggestion =
        new Suggestion(id, topic.policy(), draft.key(), draft.rule(), saved.size(), examples);
    return Optional.of(new Candidate(topic, draft, widened, suggestion));
  }

  private boolean saves(RuleDraft draft, Question asked, Policy widened) {
    if (draft.directory() != null) {
      return asked.judged().evaluation().allUnder(draft.directory());
    }
    Judged then = judge.judge(asked.call(), widened);
    return then != null && then.evaluation().verdict() == Verdict.ALLOW;
  }

  private boolean matches(Candidate candidate, RecordedCall call) {
    RuleDraft.Topic topic = candidate.topic();
    PolicyConfig policy = judge.policy(call);
    if (policy == null
        || !policy.name().equals(topic.policy())
        || !(topic.tool().isEmpty() || topic.tool().equals(call.tool()))) {
      return false;
    }
    Judged then = judge.judge(call, candidate.widened().apply(policy));
    String directory = candidate.draft().directory();
    if (then == null || directory == null) {
      return then != null
          && then.evaluation().findings().stream()
              .anyMatch(finding -> RuleDraft.PLACE.equals(finding.place()));
    }
    return then.evaluation().facts().paths().stream()
        .anyMatch(use -> use.path().startsWith(directory + "/"));
  }
}
