package dev.toolgate.tuning;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.audit.AuditEntry;
import dev.toolgate.audit.Event;
import dev.toolgate.audit.Redactor;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.text.Words;
import dev.toolgate.text.Visible;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call as its audit record has it.
 *
 * @param arguments masked JSON text
 * @param target where it started, for a tool whose server has no entry
 * @param findings empty for a call to which nothing objected, and null in a record from before they
 *     were kept
 * @param approval the id of its request, if it has one
 * @param continued whether it only carries on an earlier call, or repeats one that a person denied
 * @param lifted whether one of the policy's own allowances let it through
 * @param risk as its request has it, which may be the guardian's rating
 */
record RecordedCall(
    Event.Type type,
    Instant time,
    String connection,
    String tool,
    String arguments,
    boolean cut,
    @Nullable String user,
    @Nullable String sender,
    String server,
    @Nullable String client,
    String policy,
    String kind,
    Target target,
    @Nullable List<Found> findings,
    @Nullable String approval,
    boolean continued,
    boolean lifted,
    Risk risk) {
  private static final int LONGEST_EXAMPLE = 200;

  /** A finding. Its kind stays a word, since a later release may have dropped it. */
  record Found(String kind, Verdict verdict, String rule) {
    boolean is(Finding.Kind other) {
      return kind.equals(other.toString());
    }
  }

  static RecordedCall of(AuditEntry entry) {
    JsonNode detail = Json.read(entry.detail());
    String arguments = requireNonNullElse(entry.arguments(), "{}");
    boolean cut =
        detail.has("excerptOf")
            || arguments.contains("[cut: ")
            || detail
                .path("findings")
                .valueStream()
                .anyMatch(each -> !each.has("rule") || each.has("[cut]"));
    List<Found> findings =
        !detail.has("findings")
            ? null
            : detail
                .get("findings")
                .valueStream()
                .filter(each -> each.has("verdict"))
                .map(
                    each ->
                        new Found(
                            each.path("kind").asText(),
                            Words.constant(Verdict.class, each.path("verdict").asText()),
                            each.path("rule").asText()))
                .toList();
    return new RecordedCall(
        Event.Type.valueOf(entry.type().toUpperCase(Locale.ROOT)),
        Instant.ofEpochMilli(entry.time()),
        requireNonNullElse(entry.connection(), ""),
        requireNonNullElse(entry.tool(), ""),
        arguments,
        cut,
        detail.path("user").textValue(),
        detail.path("sender").textValue(),
        detail.path("server").asText(),
        detail.path("client").textValue(),
        detail.path("policy").asText(),
        detail.path("kind").asText(),
        Target.plain(
            detail.path(detail.has("start") ? "start" : "cwd").textValue(), !detail.has("remote")),
        findings,
        detail.path("approval").textValue(),
        detail.has("continues")
            || (detail.path("stage").asText().equals("approval")
                && detail.path("rule").asText().equals("denied")),
        detail.path("allowedBy").asText().startsWith("policy: "),
        detail.has("risk") ? Words.constant(Risk.class, detail.path("risk").asText()) : Risk.NONE);
  }

  boolean masked() {
    return arguments.contains("[redacted") || arguments.contains(Redactor.MASK);
  }

  boolean callsTool() {
    return tool.contains("__");
  }

  boolean touchedOwnFile() {
    return findings != null
        && findings.stream().anyMatch(each -> each.rule().equals("protected.own"));
  }

  boolean has(Finding.Kind kind) {
    return findings != null && findings.stream().anyMatch(found -> found.is(kind));
  }

  /**
   * The first of the strictest findings. The guardian's is left out, since no replay asks it again.
   */
  Optional<Found> decisive() {
    return requireNonNullElse(findings, List.<Found>of()).stream()
        .filter(found -> !found.is(Finding.Kind.GUARDIAN))
        .reduce((a, b) -> b.verdict().compareTo(a.verdict()) > 0 ? b : a);
  }

  /** What the policy of the time decided. */
  Decision decision() {
    Decision decision =
        decisive()
            .map(found -> Decision.of(found.verdict(), !found.is(Finding.Kind.MODE)))
            .orElse(Decision.ALLOW);
    if (decision != Decision.SOFT_ASK
        || findings == null
        || !(lifted || type == Event.Type.CONFIRMATION_REQUESTED)) {
      return decision;
    }
    return findings.stream().anyMatch(found -> found.verdict() == Verdict.CONFIRM)
        ? Decision.CONFIRM
        : Decision.ALLOW;
  }

  /** The shortest arguments come first, so that a file's content does not hide its path. */
  String example() {
    if (arguments.length() <= LONGEST_EXAMPLE) {
      return Visible.line(arguments);
    }
    ObjectNode sorted = Json.object();
    Json.read(arguments)
        .propertyStream()
        .sorted(Comparator.comparingInt(argument -> Json.text(argument.getValue()).length()))
        .forEach(argument -> sorted.set(argument.getKey(), argument.getValue()));
    return Visible.shortened(Json.text(sorted), LONGEST_EXAMPLE);
  }
}
