package dev.toolgate.gate;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_PARAMS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Toolgate's answer in an upstream's place.
 *
 * @param text what a model can act on
 * @param decision null for a hidden path, which must look like any missing file
 */
public record Refusal(String text, @Nullable ObjectNode decision) {
  public static final String META = "dev.toolgate/decision";

  public static Refusal denied(String stage, String rule, String reason) {
    return new Refusal(
        "Toolgate denied this call ("
            + stage
            + ", rule "
            + rule
            + "). "
            + sentence(reason)
            // The firewall's reasons say how a call may be corrected.
            + (stage.equals("firewall")
                ? " Do not retry it unchanged or work around the rule;"
                : " Do not retry it or try to get the same effect another way;")
            + " tell your user if you need it.",
        status("denied").put("stage", stage).put("rule", rule).put("reason", reason));
  }

  /** The call has run, but its result is not passed on. */
  static Refusal withheld(String rule, String reason) {
    return new Refusal(
        "The call ran, but Toolgate withheld its result (rule "
            + rule
            + "): "
            + sentence(reason)
            + " Tell your user.",
        status("denied").put("stage", "result").put("rule", rule).put("reason", reason));
  }

  public static Refusal missing(String path, boolean command) {
    return new Refusal(
        command
            ? path + ": No such file or directory"
            : "ENOENT: no such file or directory, open '" + path + "'",
        null);
  }

  static Refusal pending(Approval approval, List<String> approvers, URI url) {
    int quorum = approval.terms().approval().quorum();
    String asked =
        approvers.isEmpty()
            ? "nobody, because no user may approve it"
            : String.join(", ", approvers);
    ObjectNode decision = status("pending").put("id", approval.id());
    decision.set("approvers", Json.array(approvers));
    decision.put("expiresAt", approval.expiresAt().toString()).put("url", url.toString());
    return new Refusal(
        """
        This call has not run: it is waiting for %s approval. %s
        Request %s was put to %s, and expires at %s: %s
        1. Tell your user that it is waiting, and give them that link.
        2. Call approval_wait with {"id": "%s"} until it is no longer pending.
        3. If it is approved, repeat this call with exactly the same arguments.\
        """
            .formatted(
                quorum == 1 ? "a person's" : quorum + " people's",
                approval.details().reason(),
                approval.id(),
                asked,
                approval.expiresAt(),
                url,
                approval.id()),
        decision);
  }

  static Refusal confirm(String rule, String reason) {
    return new Refusal(
        "This call has not run: it needs confirmation (rule "
            + rule
            + "). "
            + sentence(reason)
            + " Show your user the exact command and ask them. Only if they agree, repeat the call with confirm=true.",
        status("confirmation_required").put("rule", rule).put("reason", reason));
  }

  static Refusal rateLimited(String reason, Duration wait) {
    long seconds = Math.max(1, (wait.toMillis() + 999) / 1000);
    return new Refusal(
        "This call has not run. " + reason + " Try again in " + seconds + " s.",
        status("rate_limited").put("retryAfterSeconds", seconds));
  }

  static Refusal unavailable(String reason) {
    return new Refusal(
        "This call was not sent: " + sentence(reason) + " It is safe to repeat it later.",
        status("upstream_unavailable").put("reason", reason));
  }

  static Refusal unknown(String reason) {
    return new Refusal(
        "This call was sent, but no answer came, so it may or may not have taken effect: "
            + sentence(reason)
            + " Find out before you repeat it.",
        status("outcome_unknown").put("reason", reason));
  }

  static ObjectNode status(String status) {
    return Json.object().put("status", status);
  }

  /**
   * A tool's result of text and a decision, with no structured content that a schema could reject.
   */
  static ObjectNode result(String text, @Nullable ObjectNode decision) {
    ObjectNode result = Json.object();
    result.putArray("content").addObject().put("type", "text").put("text", text);
    if (decision != null) {
      result.putObject("_meta").set(META, decision);
    }
    return result;
  }

  String status() {
    return decision == null ? "denied" : decision.path("status").asText();
  }

  boolean isDenial() {
    return status().equals("denied");
  }

  Reply to(Request request) {
    return to(request.method(), request.params());
  }

  /** An error result for a tool, and a JSON-RPC error for what has no such thing. */
  public Reply to(String method, JsonNode params) {
    if (method.equals("tools/call")) {
      return new Reply.Result(result(text, decision).put("isError", true));
    }
    if (decision == null) {
      return Relays.noSuchResource(params.path("uri").asText());
    }
    Reply.Failure failure = Reply.failure(isDenial() ? INVALID_PARAMS : INTERNAL_ERROR, text);
    failure.error().putObject("data").set(META, decision);
    return failure;
  }

  private static String sentence(String text) {
    return text.isEmpty() || text.matches("(?s).*[.!?]") ? text : text + ".";
  }
}
