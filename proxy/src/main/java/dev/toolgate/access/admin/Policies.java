package dev.toolgate.access.admin;

import static java.util.Objects.requireNonNull;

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

/**
 * Policies. With {@code policies.manage} an item has the entry's keys and {@code warnings}. Others
 * see only the name and {@code mode} of those offered to them, since an entry names hidden paths.
 */
@Singleton
public final class Policies implements Registry {
  private final Settings settings;
  private final Changes changes;
  private final KnownTools tools;

  Policies(Settings settings, Changes changes, KnownTools tools) {
    this.tools = tools;
    this.settings = settings;
    this.changes = changes;
  }

  @Override
  public List<ObjectNode> list(Actor actor) {
    Config config = settings.current();
    if (actor.can(Permission.POLICIES_MANAGE)) {
      return config.policies().keySet().stream().sorted().map(name -> item(config, name)).toList();
    }
    return new Rights(config).choices(actor).stream().map(name -> summary(config, name)).toList();
  }

  @Override
  public ObjectNode put(Actor actor, String name, ObjectNode entry) {
    return changes.make(
        actor,
        change -> {
          change.actor.require(Permission.POLICIES_MANAGE);
          Config after = change.put(Section.POLICIES, name, entry);
          change.record("set the policy " + name + ": " + Json.text(entry));
          return item(after, name);
        });
  }

  @Override
  public void delete(Actor actor, String name) {
    changes.run(
        actor,
        change -> {
          change.actor.require(Permission.POLICIES_MANAGE);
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
          change.record("deleted the policy " + name);
        });
  }

  private static ObjectNode summary(Config config, String name) {
    return RegistryItems.start(config, Section.POLICIES, name)
        .put("mode", policy(config, name).policy().spec().mode().toString());
  }

  private ObjectNode item(Config config, String name) {
    ObjectNode item =
        summary(config, name).setAll(requireNonNull(config.publicEntry(Section.POLICIES, name)));
    PolicyConfig policy = policy(config, name);
    return RegistryItems.with(
        item,
        "warnings",
        Stream.concat(policy.policy().warnings().stream(), tools.warnings(policy).stream())
            .toList());
  }

  private static PolicyConfig policy(Config config, String name) {
    return requireNonNull(config.policies().get(name));
  }
}
