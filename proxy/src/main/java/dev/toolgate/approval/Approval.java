package dev.toolgate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.admission.MessageScanner;
import dev.toolgate.audit.Event;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.SqlFacts;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request for a person's agreement to one call, as it stood when it was read.
 *
 * @param approvedBy who has agreed so far, which is fewer than the quorum while it is pending
 * @param expiresAt until when it can be answered, or once approved, used
 * @param answer null until it is approved or denied, and if 0.1.0 stored that
 * @param note the approver's reason for a denial, or why the request is void
 */
public record Approval(
    String id,
    long seq,
    Status status,
    Subject subject,
    Terms terms,
    Details details,
    Instant createdAt,
    Instant expiresAt,
    List<String> approvedBy,
    @Nullable String decidedBy,
    @Nullable Answer answer,
    @Nullable String note) {
  /** The cost of the details after which a list gives no more of them. */
  static final int PAGE_COST = 8 << 20;

  private static final int LARGE = 1 << 20;

  /**
   * When a request was approved or denied, and how a yes is remembered.
   *
   * @param covers the calls that its allowance lifts, in words; null if there is none
   */
  public record Answer(Instant at, Remember remember, @Nullable String covers) {}

  /** Where a request stands. A void one is expired. */
  public enum Status {
    PENDING,
    APPROVED,
    DENIED,
    EXPIRED,
    USED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Whose call it is, and to what.
   *
   * @param identity the connection's
   * @param tool the full name
   * @param digest of the connection, sender, tool and arguments
   * @param definition the digest of the tool's definition, a change to which voids the request
   */
  public record Subject(
      String connection,
      String identity,
      String requester,
      @Nullable String sender,
      @Nullable String channel,
      @Nullable String session,
      String server,
      String tool,
      String digest,
      Basis basis,
      String definition) {}

  /**
   * The configuration under which a request was made. Another server's entry voids it, and another
   * policy has it judged anew.
   *
   * @param policy the policy's name and digest
   * @param server the digest of the server's entry
   */
  public record Basis(String policy, String server) {
    public static Basis of(PolicyConfig policy, ServerConfig server) {
      return new Basis(policy.name() + ' ' + policy.digest(), server.digest());
    }
  }

  /** Why a person is asked, and who must answer how. */
  public record Terms(String rule, Risk risk, boolean hard, PolicyConfig.Approval approval) {}

  /**
   * The call itself, with any secrets in it, so it is stored sealed.
   *
   * @param findings those of its {@link Grounds}
   */
  public record Details(
      ObjectNode arguments,
      Facts facts,
      List<String> findings,
      String reason,
      @Nullable String guardianReason) {
    static final Details NONE =
        new Details(
            Json.object(),
            new Facts(
                ToolKind.OTHER,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                false,
                false,
                Set.of(),
                Risk.NONE,
                SqlFacts.NONE),
            List.of(),
            "",
            null);

    /** Roughly the bytes of memory that they take as JSON. */
    long cost() {
      return MessageScanner.cost(arguments) + facts.cost();
    }
  }

  public String connection() {
    return subject.connection();
  }

  public String requester() {
    return subject.requester();
  }

  public @Nullable String sender() {
    return subject.sender();
  }

  public @Nullable String channel() {
    return subject.channel();
  }

  public String server() {
    return subject.server();
  }

  public String tool() {
    return subject.tool();
  }

  /** Whether the call is of a client's own tool, which only that client can run. */
  public boolean builtIn() {
    return tool().startsWith(ToolName.BUILT_IN_PREFIX);
  }

  public String rule() {
    return terms.rule();
  }

  public Risk risk() {
    return terms.risk();
  }

  public boolean hard() {
    return terms.hard();
  }

  public boolean secondFactor() {
    return terms.approval().secondFactorRequired();
  }

  /** Not masked: show people {@link Approvals#item} instead. */
  public ObjectNode arguments() {
    return details.arguments();
  }

  /** Who denied it and why, as the agent is told. */
  public String refusal() {
    return decidedBy + " denied request " + id + (note == null ? "." : ", saying: " + note);
  }

  /** A new request, not yet stored, for a call whose verdict is to ask. */
  public static Approval draft(
      Subject subject,
      Connection connection,
      Action action,
      Evaluation evaluation,
      @Nullable String guardianReason,
      Instant now) {
    Grounds grounds = Grounds.of(evaluation, connection);
    Finding ask = evaluation.decisive();
    // A person's yes stands in for confirm, so they are told what would have needed it.
    Stream<Finding> rules =
        evaluation.findings().stream()
            .filter(each -> each.kind() == Finding.Kind.RULE && each.verdict() == Verdict.APPROVE);
    String reason =
        Stream.of(evaluation.confirmation().stream(), rules, Stream.of(ask))
            .flatMap(each -> each)
            .map(Finding::reason)
            .distinct()
            .collect(Collectors.joining(" "));
    Terms terms = new Terms(ask.rule(), evaluation.risk(), evaluation.hard(), grounds.terms());
    Details details =
        new Details(
            action.arguments(),
            evaluation.facts(),
            grounds.findings(),
            CallMask.of(evaluation.facts()).reason(reason),
            guardianReason);
    Instant created = now.truncatedTo(ChronoUnit.MILLIS);
    return new Approval(
        Hashes.randomId(6),
        0,
        Status.PENDING,
        subject,
        terms,
        details,
        created,
        created.plus(terms.approval().timeout()),
        List.of(),
        null,
        null,
        null);
  }

  /** Only for a request that was read with its details. */
  Grounds grounds() {
    return Grounds.of(details.facts(), details.findings(), terms.approval());
  }

  Approval with(
      Status next, Instant expiry, List<String> votes, @Nullable String by, @Nullable String why) {
    return new Approval(
        id, seq, next, subject, terms, details, createdAt, expiry, votes, by, answer, why);
  }

  Approval answered(Answer given) {
    return new Approval(
        id,
        seq,
        status,
        subject,
        terms,
        details,
        createdAt,
        expiresAt,
        approvedBy,
        decidedBy,
        given,
        note);
  }

  /** Whether its details are too large for many such requests to be in memory together. */
  public boolean isLarge() {
    return details.cost() > LARGE;
  }

  /** For holding on to, since the details may be large. */
  Approval withoutDetails() {
    return with(Details.NONE);
  }

  Approval with(Details given) {
    return new Approval(
        id,
        seq,
        status,
        subject,
        terms,
        given,
        createdAt,
        expiresAt,
        approvedBy,
        decidedBy,
        answer,
        note);
  }

  Approval expired(@Nullable String why) {
    return with(Status.EXPIRED, expiresAt, approvedBy, decidedBy, why);
  }

  /** Why an expired request is so. */
  String expiryReason() {
    if (note != null) {
      return note;
    }
    return decidedBy == null ? "Nobody answered in time." : "The approval was not used in time.";
  }

  /** Whether it can still be answered or used. */
  boolean open() {
    return status == Status.PENDING || status == Status.APPROVED;
  }

  Event event(Event.Type type, ObjectNode detail) {
    detail.put("approval", id).put("requester", requester());
    if (sender() != null) {
      detail.put("sender", sender());
    }
    return new Event(type, connection(), tool(), arguments(), detail, CallMask.of(details.facts()));
  }

  @Override
  public String toString() {
    return "approval " + id;
  }
}
