package dev.toolgate.tuning;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.audit.AuditEntry;
import dev.toolgate.audit.AuditScan;
import dev.toolgate.audit.Event;
import dev.toolgate.config.Config;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.MemoryHistory;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.store.Database;
import dev.toolgate.tuning.RecordJudge.Judged;
import dev.toolgate.tuning.ReplayReport.Obstacle;
import dev.toolgate.tuning.ReplayReport.Shift;
import dev.toolgate.upstream.Tool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges the log's calls again under a candidate configuration, in their order. It forwards
 * nothing, and each instance runs once.
 */
public final class Replay {
  private static final int EXAMPLES = 3;
  private static final int BATCH_SIZE = 256 << 10;
  private static final int MOST_KEPT = 64 << 10;
  private static final Set<Event.Type> CALLS =
      EnumSet.of(
          Event.Type.CALL_FORWARDED,
          Event.Type.APPROVAL_REQUESTED,
          Event.Type.CONFIRMATION_REQUESTED,
          Event.Type.FIREWALL_BLOCK,
          Event.Type.COMMAND_BLOCKED,
          Event.Type.ACCESS_DENIED,
          Event.Type.PERMISSION_DENIED);

  private final Config candidate;
  private final RecordJudge judge;
  private final @Nullable String only;
  private final Instant since;
  private final Map<Shift, Count> shifts = new LinkedHashMap<>();
  private final Map<Obstacle, Long> unjudged = new EnumMap<>(Obstacle.class);
  private final Map<String, MemoryHistory> histories = new HashMap<>();

  /**
   * Requests whose record is cut. Their call is judged if it is forwarded, since that record is
   * whole.
   */
  private final Set<String> cutRequests = new HashSet<>();

  /**
   * Requests that the candidate would not have made, so that their call is in the history already.
   */
  private final Set<String> unasked = new HashSet<>();

  private final List<AuditEntry> batch = new ArrayList<>();
  private long batchSize;
  private long judged;

  private record Step(
      RecordedCall call, @Nullable PolicyConfig policy, Supplier<@Nullable Judged> judged) {}

  private static final class Count {
    long calls;
    final Set<String> examples = new LinkedHashSet<>();
  }

  /** With a policy's name, it replays only the calls that this policy would judge. */
  public Replay(Config candidate, List<Tool> tools, @Nullable String only, Instant since) {
    this.candidate = candidate;
    this.only = only;
    this.since = since;
    judge = new RecordJudge(candidate, tools);
  }

  /** Reads at most so many records, and tells the share that is done as it goes. Blocks. */
  public ReplayReport run(Database database, long most, DoubleConsumer progress) {
    AuditScan scan = new AuditScan(database, since.minus(lookBack()), most);
    scan.read(CALLS, this::add, progress);
    flush();
    List<ReplayReport.Group> groups =
        shifts.entrySet().stream()
            .map(
                each ->
                    new ReplayReport.Group(
                        each.getKey(),
                        each.getValue().calls,
                        List.copyOf(each.getValue().examples)))
            .sorted(Comparator.comparingLong(group -> -group.calls()))
            .toList();
    return new ReplayReport(judged, groups, unjudged, scan.shortened());
  }

  /**
   * Calls from this long before the first still count towards an {@code after} or a {@code budget}.
   */
  private Duration lookBack() {
    return candidate.policies().values().stream()
        .flatMap(policy -> policy.policy().spec().rules().stream())
        .flatMap(
            rule ->
                Stream.of(
                    rule.after() == null ? Duration.ZERO : rule.after().within().length(),
                    rule.budget() == null ? Duration.ZERO : rule.budget().per().length()))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  private void add(AuditEntry entry) {
    batch.add(entry);
    batchSize += entry.detail().length() + requireNonNullElse(entry.arguments(), "").length();
    if (batchSize > BATCH_SIZE) {
      flush();
    }
  }

  /**
   * Judging is most of the work and needs no order, so every core shares it. The history is then
   * applied in order.
   */
  private void flush() {
    batch.parallelStream()
        .flatMap(entry -> judge(RecordedCall.of(entry)).stream())
        .toList()
        .forEach(this::take);
    batch.clear();
    batchSize = 0;
  }

  private Optional<Step> judge(RecordedCall call) {
    PolicyConfig policy = judge.policy(call);
    if (!isDecidedByPolicy(call)
        || (only != null && (policy == null || !policy.name().equals(only)))) {
      return Optional.empty();
    }
    if (policy == null || call.findings() == null || !call.callsTool()) {
      return Optional.of(new Step(call, policy, () -> null));
    }
    Judged judged = judge.judge(call, policy.policy());
    // A batch of short commands that expand could fill the heap, so those are judged again in turn.
    return Optional.of(
        judged != null && judged.evaluation().cost() > MOST_KEPT
            ? new Step(call, policy, () -> judge.judge(call, policy.policy()))
            : new Step(call, policy, () -> judged));
  }

  private void take(Step step) {
    RecordedCall call = step.call();
    PolicyConfig policy = step.policy();
    boolean forwarded = call.type() == Event.Type.CALL_FORWARDED;
    boolean approved = forwarded && call.approval() != null;
    boolean inTime = !call.time().isBefore(since);
    // An approved call has two records, and counts once.
    boolean counts = inTime && (!approved || cutRequests.remove(call.approval()));
    if (approved && counts) {
      unjudged.merge(Obstacle.CUT, -1L, Long::sum);
    }
    Judged now = step.judged().get();
    if (policy == null || now == null) {
      skip(
          counts,
          call.findings() == null
              ? Obstacle.OLDER
              : call.callsTool() ? Obstacle.GONE : Obstacle.NO_TOOL);
      return;
    }
    MemoryHistory history =
        histories.computeIfAbsent(call.connection(), name -> new MemoryHistory());
    if (now.evaluation().looksBack()) {
      now = new Judged(now.action(), now.evaluation().given(history.at(call.time())));
    }
    Decision decision = now.decision(policy);
    boolean whole = !call.cut() && !call.masked();
    // Nobody knows how a new question would be answered, so what did run is taken to be approved.
    boolean wouldRun = decision == Decision.ALLOW || (forwarded && decision != Decision.DENY);
    boolean runs = (whole && inTime) ? wouldRun : forwarded;
    if (runs && !(approved && unasked.remove(call.approval()))) {
      history.add(now.evaluation().tallies(), call.time());
    }
    if (call.type() == Event.Type.APPROVAL_REQUESTED && inTime && (runs || call.cut())) {
      (runs ? unasked : cutRequests).add(call.approval());
    }
    if (!whole) {
      skip(counts, call.cut() ? Obstacle.CUT : Obstacle.MASKED);
    } else if (counts) {
      compare(call, policy, now.evaluation(), decision);
    }
  }

  /**
   * No policy changes who may reach a server, which files are Toolgate's own, or what a person
   * answered.
   */
  private static boolean isDecidedByPolicy(RecordedCall call) {
    if (call.continued() || call.has(Finding.Kind.ACCESS) || call.touchedOwnFile()) {
      return false;
    }
    return switch (call.type()) {
      case ACCESS_DENIED -> call.has(Finding.Kind.UNUSABLE_TOOL) || call.has(Finding.Kind.GUARDIAN);
      case PERMISSION_DENIED -> call.findings() != null;
      default -> true;
    };
  }

  private void skip(boolean counts, Obstacle why) {
    unjudged.merge(why, counts ? 1L : 0L, Long::sum);
  }

  private void compare(RecordedCall call, PolicyConfig policy, Evaluation now, Decision to) {
    judged++;
    Decision from = call.decision();
    if (from != to) {
      String rule =
          to.compareTo(from) > 0
              ? now.decisive().rule()
              : call.decisive().map(RecordedCall.Found::rule).orElse("none");
      Count count =
          shifts.computeIfAbsent(
              new Shift(policy.name(), call.tool(), from, to, rule), shift -> new Count());
      count.calls++;
      if (count.examples.size() < EXAMPLES) {
        count.examples.add(call.example());
      }
    }
  }
}
