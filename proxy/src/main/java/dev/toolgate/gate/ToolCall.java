package dev.toolgate.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.approval.Approval;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.StartingDirectories;
import dev.toolgate.guardian.Review;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Call;
import dev.toolgate.policy.Inspection;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.upstream.Tool;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A tool call, and what the stages have found so far. One stage at a time touches it. */
final class ToolCall {
  static final String CONFIRM = "confirm";
  private static final String OWN_DIRECTORY = System.getProperty("user.dir");

  final Request request;
  final Tool tool;
  final Attempt attempt;

  /** The arguments without Toolgate's own {@code confirm}. */
  final ObjectNode arguments;

  final boolean confirmed;

  /** The person on whose behalf it is made. */
  String requester;

  /** Whether a chat's member makes it, who is asked for every tool. */
  boolean alwaysAsk;

  /** Whether it has been counted against the rate limit. */
  boolean counted;

  Continuations.@Nullable Ticket continues;
  @Nullable Review review;
  boolean guardianAsks;

  /** The request that this very call already has, for whose sake the guardian was skipped. */
  @Nullable Approval prior;

  /** The approval that forwarding will use up. */
  @Nullable Approval approval;

  /** What lifted a soft ask, for the audit log. */
  @Nullable String liftedBy;

  private final ObjectNode given;
  private @Nullable Inspection inspection;
  private @Nullable Facts facts;
  private Approval.@Nullable Subject subject;

  ToolCall(Request request, Tool tool, ObjectNode given) {
    this.request = request;
    this.tool = tool;
    this.given = given;
    JsonNode confirm = given.path(CONFIRM);
    // Some clients give every argument as a string.
    confirmed = confirm.booleanValue() || "true".equals(confirm.textValue());
    boolean ours =
        !confirm.isMissingNode()
            && !declaresConfirm(tool)
            && (tool.spec().kind().runsCommands() || confirm.asText().matches("true|false"));
    arguments = ours ? Json.shallowCopy(given).without(CONFIRM) : given;
    attempt = new Attempt(request, tool.server(), tool.fullName(), arguments);
    requester = request.connection().user();
  }

  /** Whether the upstream has an argument of that name itself, which then counts like any other. */
  static boolean declaresConfirm(Tool tool) {
    return tool.listed().path("inputSchema").path("properties").has(CONFIRM);
  }

  boolean runsCommands() {
    return tool.spec().kind().runsCommands();
  }

  PolicyConfig policy() {
    return attempt.policy();
  }

  /** As a ceiling takes it, which looks for the server's directories itself. */
  Call judged() {
    Path cwd = tool.server().cwd();
    return new Call(
        tool.fullName(),
        tool.name(),
        tool.spec(),
        arguments,
        cwd == null ? null : cwd.toString(),
        tool.server().local(),
        tool.confined());
  }

  Inspection inspection() {
    if (inspection == null) {
      inspection = inspect();
    }
    return inspection;
  }

  private Inspection inspect() {
    Policy policy = policy().policy();
    ServerConfig server = tool.server();
    Inspection found = policy.inspect(judged(), StartingDirectories.of(server));
    if (found.verdict() == Verdict.DENY
        || server.cwd() != null
        || !server.local()
        || tool.device()
        || "filesystem".equals(server.profile())) {
      return found;
    }
    // Such a process shares the gateway's directory, whatever the policy's workspace is.
    Inspection here = policy.inspect(judged().in(OWN_DIRECTORY));
    return here.touchesProtectedPath() ? here : found;
  }

  Facts facts() {
    if (facts == null) {
      facts = inspection().facts();
    }
    return facts;
  }

  /** Asked for only once the access stage has settled the requester. */
  Approval.Subject subject() {
    if (subject == null) {
      Connection connection = request.connection();
      String server = tool.server().name();
      String digest =
          Params.digest(
              request,
              server,
              Params.outgoing(request.params())
                  .put("name", tool.name())
                  .set("arguments", arguments));
      subject =
          new Approval.Subject(
              connection.name(),
              connection.identity(),
              requester,
              request.chatSender(),
              connection.channel(),
              request.session(),
              server,
              tool.fullName(),
              digest,
              Approval.basis(policy(), tool.server()),
              tool.digest());
    }
    return subject;
  }

  /** What is sent: the arguments that were judged, under the upstream's own name for the tool. */
  ObjectNode outgoing() {
    ObjectNode params = Params.outgoing(request.params()).put("name", tool.name());
    // A stray `confirm` stays where it was not meant for Toolgate, unless the call was agreed to
    // without it.
    boolean stray =
        !runsCommands()
            && !inspection().needsConfirm()
            && approval == null
            && continues == null
            && liftedBy == null;
    if (params.hasNonNull("arguments")) {
      params.set("arguments", stray ? given : arguments);
    }
    if (tool.device() && policy().commands() != null) {
      ObjectNode meta =
          params.withObjectProperty("_meta").set("dev.toolgate/commands", policy().commands());
      if (approval != null || continues != null) {
        meta.put("dev.toolgate/approved", true);
      }
    }
    return params;
  }
}
