package dev.toolgate.access.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Rights;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConnectionConfig;
import dev.toolgate.config.Permission;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.Section;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Policies. Without {@code policies.manage}, one sees only those that one may choose. */
@Singleton
public final class Policies implements Registry<PolicyView> {
  private final Settings settings;
  private final Changes changes;
  private final KnownTools tools;

  Policies(Settings settings, Changes changes, KnownTools tools) {
    this.tools = tools;
    this.settings = settings;
    this.changes = changes;
  }

  @Override
  public Section section() {
    return Section.POLICIES;
  }

  @Override
  public List<PolicyView> list(Actor actor) {
    Config config = settings.current();
    if (actor.can(Permission.POLICIES_MANAGE)) {
      return config.policies().keySet().stream()
          .sorted()
          .map(name -> item(config, name, true))
          .toList();
    }
    return new Rights(config)
        .choices(actor).stream().map(name -> item(config, name, false)).toList();
  }

  @Override
  public PolicyView put(Actor actor, String name, ObjectNode entry, Precondition expected) {
    return put(actor, name, entry, null, expected);
  }

  /** Also keeps the text that the entry was read from; with none, the earlier text's comments. */
  public PolicyView put(
      Actor actor, String name, ObjectNode entry, @Nullable String typed, Precondition expected) {
    return changes.make(
        actor,
        change -> {
          change.actor.require(Permission.POLICIES_MANAGE);
          expected.check(change.edit, Section.POLICIES, name);
          change.put(Section.POLICIES, name, entry);
          String text = requireNonNullElse(typed, change.before.typed(Section.POLICIES, name));
          if (!text.isEmpty()) {
            change.edit.put(Section.POLICIES, name, entry.deepCopy().put(Config.TYPED, text));
          }
          change.record("set the policy " + name + ": " + Json.text(entry));
          return item(change.edit.config(), name, true);
        });
  }

  @Override
  public void delete(Actor actor, String name, Precondition expected) {
    changes.run(
        actor,
        change -> {
          change.actor.require(Permission.POLICIES_MANAGE);
          expected.check(change.edit, Section.POLICIES, name);
          change.existing(Section.POLICIES, name);
          List<String> users =
              change.before.connections().values().stream()
                  .filter(connection -> connection.policy().equals(name))
                  .map(ConnectionConfig::name)
                  .toList();
          if (!users.isEmpty()) {
            throw Problem.conflict(
                "These connections use it: "
                    + String.join(", ", users)
                    + ". Change or revoke them first.");
          }
          change.edit.delete(Section.POLICIES, name);
          Change.strike(change.edit, Section.USERS, "policies", name);
          change.record("deleted the policy " + name);
        });
  }

  private PolicyView item(Config config, String name, boolean whole) {
    PolicyConfig policy = requireNonNull(config.policies().get(name));
    return new PolicyView(
        name,
        EntrySource.of(config, Section.POLICIES, name),
        settings.etag(config, Section.POLICIES, name),
        policy.policy().spec().mode(),
        whole ? config.publicEntry(Section.POLICIES, name) : null,
        whole
            ? Stream.concat(policy.policy().warnings().stream(), tools.warnings(policy).stream())
                .sorted()
                .toList()
            : null);
  }
}
