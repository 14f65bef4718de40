package dev.toolgate.gate;

import dev.toolgate.access.Connection;
import dev.toolgate.access.People;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Event;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.settings.Settings;
import dev.toolgate.upstream.Tool;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** What a connection, and on a chat bot's the sender, can reach and use at all. */
@Singleton
final class Reach {
  private final Settings settings;
  private final People people;
  private final Denials denials;

  /** Why something can never be used. */
  record Bar(String stage, String rule, String reason) {}

  Reach(Settings settings, People people, Denials denials) {
    this.settings = settings;
    this.people = people;
    this.denials = denials;
  }

  /** A server that cannot be reached does not exist, as far as the client is told. */
  boolean reaches(Request request, ServerConfig server) {
    Actor sender = sender(request);
    return request.connection().reaches(server.name())
        && (sender == null || people.reaches(sender.name(), server.name()));
  }

  /** As {@link #reaches}, and audits a no. */
  boolean admits(Attempt attempt) {
    boolean reached = reaches(attempt.request(), attempt.server());
    if (!reached) {
      refuse(
          attempt,
          new Bar(
              "access",
              "servers",
              "The connection cannot reach the server " + attempt.server().name() + "."));
    }
    return reached;
  }

  Refusal refuse(Attempt attempt, Bar bar) {
    return denials.deny(attempt, Event.Type.ACCESS_DENIED, bar.stage(), bar.rule(), bar.reason());
  }

  /**
   * The user whom a chat bot speaks for; null for a guest or a stranger, and on other connections.
   */
  @Nullable Actor sender(Request request) {
    String channel = request.connection().channel();
    if (channel == null
        || request.sender() == null
        || !(settings.current().hooks().get(channel) instanceof HookConfig.Chat chat)) {
      return null;
    }
    String user = chat.people().get(request.sender());
    Actor actor = user == null ? null : people.find(user);
    return actor == null || actor.isGuest() ? null : actor;
  }

  @Nullable Bar bar(Request request, ToolKind kind) {
    Connection connection = request.connection();
    if (connection.suspended() != null) {
      return new Bar("access", "policy", connection.suspended());
    }
    if (connection.channel() != null && sender(request) == null) {
      return new Bar(
          "access",
          "sender",
          request.sender() == null
              ? "This connection serves a chat, so each call must name its sender in the header Toolgate-Sender."
              : "The sender may use no tool. An admin can add them to the chat's people.");
    }
    return connection.mayUse(kind)
        ? null
        : new Bar("access", "scopes", "This connection's scopes do not include " + kind + ".");
  }

  @Nullable Bar bar(Request request, Tool tool) {
    Bar bar = bar(request, tool.spec().kind());
    if (bar != null) {
      return bar;
    }
    PolicyConfig policy = request.connection().policy();
    if (tool.withheld()) {
      return new Bar(
          "access",
          "pinTools",
          "The tool's definition has changed, and is withheld until an admin accepts it.");
    }
    if (tool.suspicion() != null && policy.results().injection() == PolicyConfig.Injection.BLOCK) {
      return new Bar(
          "access",
          "results.injection",
          "The tool's definition looks like prompt injection: " + tool.suspicion() + ".");
    }
    var unusable =
        policy.policy().unusable(tool.fullName(), tool.name(), tool.spec(), tool.confined());
    if (unusable != null) {
      return new Bar("access", unusable.rule(), unusable.reason());
    }
    CeilingConfig ceiling = tool.server().ceiling();
    unusable =
        ceiling == null
            ? null
            : ceiling.policy().unusable(tool.fullName(), tool.name(), tool.spec(), tool.confined());
    return unusable == null ? null : new Bar("ceiling", unusable.rule(), unusable.reason());
  }
}
