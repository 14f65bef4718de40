package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.audit.CallTrails.Trail;
import dev.toolgate.audit.Event;
import dev.toolgate.audit.LinkedRecord;
import dev.toolgate.json.Json;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.tool.ClientProfile;
import dev.toolgate.text.Visible;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of the audit page: a call from its request to its outcome, or a change. */
public record AuditRow(Trail trail) {
  private static final int LONGEST = 4000;
  private static final int GLIMPSE = 140;

  /** How a call ended, and the class that colours that. */
  public record Outcome(String word, String tone) {}

  /** One key of an entry, before and after an admin's change. */
  public record Change(String entry, String key, String from, String to) {}

  public List<LinkedRecord> records() {
    return trail.records();
  }

  public static Instant time(LinkedRecord record) {
    return Instant.ofEpochMilli(record.entry().time());
  }

  public Instant time() {
    return time(records().get(0));
  }

  /** The connection that made the call, or the person who made the change. */
  public String who() {
    return Objects.requireNonNullElse(last().entry().connection(), text(last(), "by"));
  }

  /** The tool's name without the common prefix, after its server's; empty if there is none. */
  public String tool() {
    return Objects.toString(last().entry().tool(), "")
        .replaceFirst("^(?:mcp__(.+?)|(builtin))__", "$1$2 › ");
  }

  /** What was changed, or else the call's arguments. */
  public String glimpse() {
    if (last().detail().has("change")) {
      return Visible.shortened(text(last(), "change"), GLIMPSE);
    }
    if (last().detail().has("count")) {
      return Text.count(last().detail().get("count").asLong(), "more call") + ", only counted";
    }
    String json = arguments();
    if (json != null && showsArguments()) {
      JsonNode all = essential(Json.read(json));
      JsonNode only = all.size() == 1 ? all.elements().next() : all;
      json = Json.isPlainText(only) ? only.asText() : json;
    }
    return json == null ? "" : Visible.shortened(json, GLIMPSE);
  }

  /**
   * A built-in call's arguments without the model's description, which would crowd out the command.
   */
  private JsonNode essential(JsonNode arguments) {
    String client = records().get(0).detail().path("client").asText();
    String tool = Objects.toString(last().entry().tool(), "");
    return arguments instanceof ObjectNode object
            && tool.startsWith(ToolName.BUILT_IN_PREFIX)
            && ClientProfile.names().contains(client)
        ? ClientProfile.of(client)
            .essential(tool.substring(ToolName.BUILT_IN_PREFIX.length()), object)
        : arguments;
  }

  /** As JSON text. */
  public @Nullable String arguments() {
    return fullest().entry().arguments();
  }

  /** The length and hash of the whole arguments, if the log has only an excerpt of them. */
  public @Nullable JsonNode excerptOf() {
    return fullest().detail().get("excerptOf");
  }

  /** An excerpt is always shown, since its size is bounded and the export has no more. */
  public boolean showsArguments() {
    String json = arguments();
    return json != null && (fits(json) || excerptOf() != null);
  }

  private LinkedRecord fullest() {
    return Collections.max(
        records(),
        Comparator.comparingInt(
            record -> Objects.toString(record.entry().arguments(), "").length()));
  }

  public @Nullable String approval() {
    return records().stream()
        .map(LinkedRecord::approval)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  public Outcome outcome() {
    LinkedRecord last = last();
    if (trail.cut()) {
      return new Outcome("see later records", "");
    }
    return switch (last.type()) {
      case CALL_FORWARDED ->
          new Outcome(last.detail().has("client") ? "handed to the client" : "sent", "");
      case CALL_FINISHED ->
          switch (text(last, "outcome")) {
            case "ok" -> new Outcome("ran", "ok");
            case "error" -> new Outcome("ran, with an error", "warn");
            case "unknown" -> new Outcome("sent, no answer", "warn");
            case "too_large" -> new Outcome("ran, too large", "warn");
            default -> new Outcome(text(last, "outcome").replace('_', ' '), "warn");
          };
      case APPROVAL_REQUESTED -> new Outcome("waiting", "pending");
      case PERMISSION_GRANTED ->
          last.detail().path("votes").asInt() < last.detail().path("quorum").asInt()
              ? new Outcome("waiting", "pending")
              : new Outcome("allowed, not yet run", "approved");
      case PERMISSION_DENIED -> new Outcome("denied", "denied");
      case CONFIRMATION_REQUESTED -> new Outcome("not confirmed", "warn");
      case PERMISSION_TIMEOUT -> new Outcome("expired", "");
      case ACCESS_DENIED, FIREWALL_BLOCK, COMMAND_BLOCKED -> new Outcome("blocked", "denied");
      case RATE_LIMITED -> new Outcome("rate limited", "denied");
      case ADMIN_CHANGE -> new Outcome("change", "read");
      default -> new Outcome(last.type().toString().replace('_', ' '), "");
    };
  }

  /** Who or what allowed or stopped the call, and any warning; empty if the policy let it run. */
  public String decision() {
    String allowed =
        of(Event.Type.CALL_FORWARDED).anyMatch(record -> record.detail().has("approvedBy"))
            ? of(Event.Type.CALL_FORWARDED)
                .flatMap(record -> record.detail().path("approvedBy").valueStream())
                .map(JsonNode::asText)
                .distinct()
                .collect(Collectors.joining(", "))
            : all(Event.Type.PERMISSION_GRANTED, "by");
    return Stream.of(
            allowed.isEmpty()
                ? phrase("allowance ", all(Event.Type.CALL_FORWARDED, "allowedBy"))
                : phrase(outcome().tone().equals("pending") ? "agreed: " : "allowed by ", allowed),
            phrase("denied by ", all(Event.Type.PERMISSION_DENIED, "by")),
            approval() == null ? rule() : "",
            of(Event.Type.INJECTION_DETECTED).findAny().isPresent() ? "injection suspected" : "")
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("; "));
  }

  private String rule() {
    String rule = text(last(), "rule");
    return rule.equals("denied") ? "a person has denied the same call" : phrase("rule ", rule);
  }

  public List<Change> changes() {
    return last()
        .detail()
        .path("changes")
        .valueStream()
        .map(
            change ->
                new Change(
                    change.path("entry").asText(),
                    change.path("key").asText(),
                    shown(change.path("from")),
                    shown(change.path("to"))))
        .toList();
  }

  public static boolean fits(String json) {
    return json.length() <= LONGEST;
  }

  public static List<Field> fields(JsonNode json) {
    return Field.of(json, Set.of(), false);
  }

  private static String shown(JsonNode value) {
    return value.isMissingNode()
        ? ""
        : Visible.shortened(Json.isPlainText(value) ? value.asText() : Json.text(value), LONGEST);
  }

  /** The last step, or the only record. */
  private LinkedRecord last() {
    return records().stream()
        .filter(record -> !record.isRemark())
        .reduce((earlier, later) -> later)
        .orElse(records().get(0));
  }

  private Stream<LinkedRecord> of(Event.Type type) {
    return records().stream().filter(record -> record.type() == type);
  }

  private String all(Event.Type type, String key) {
    return of(type)
        .map(record -> text(record, key))
        .filter(text -> !text.isEmpty())
        .distinct()
        .collect(Collectors.joining(", "));
  }

  private static String phrase(String lead, String text) {
    return text.isEmpty() ? "" : lead + text;
  }

  private static String text(LinkedRecord record, String key) {
    return record.detail().path(key).asText("");
  }
}
