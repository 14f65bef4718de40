package dev.toolgate.access.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.GroupConfig;
import dev.toolgate.config.Permission;
import dev.toolgate.config.Section;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;

/** Groups. An item has {@code members} and {@code servers}. */
@Singleton
public final class Groups implements Registry {
  private final Settings settings;
  private final Changes changes;

  Groups(Settings settings, Changes changes) {
    this.settings = settings;
    this.changes = changes;
  }

  @Override
  public List<ObjectNode> list(Actor actor) {
    actor.require(Permission.USERS_MANAGE);
    Config config = settings.current();
    return config.groups().keySet().stream().sorted().map(name -> item(config, name)).toList();
  }

  @Override
  public ObjectNode put(Actor actor, String name, ObjectNode entry) {
    return changes.make(
        actor,
        change -> {
          change.actor.require(Permission.USERS_MANAGE);
          Config after = change.put(Section.GROUPS, name, entry);
          change.grantLimits.requireNothingGained(after);
          ObjectNode item = item(after, name);
          change.record(
              "set the group %s: members %s, servers %s"
                  .formatted(name, item.get("members"), item.get("servers")));
          return item;
        });
  }

  @Override
  public void delete(Actor actor, String name) {
    changes.run(
        actor,
        change -> {
          change.actor.require(Permission.USERS_MANAGE);
          change.existing(Section.GROUPS, name);
          change.edit.delete(Section.GROUPS, name);
          change.grantLimits.requireNothingGained(change.edit.config());
          if (!change.before.users().containsKey(name)) {
            Change.strike(change.edit, Section.POLICIES, "offeredTo", name);
          }
          change.record("deleted the group " + name);
        });
  }

  private static ObjectNode item(Config config, String name) {
    GroupConfig group = requireNonNull(config.groups().get(name));
    ObjectNode item =
        RegistryItems.with(
            RegistryItems.start(config, Section.GROUPS, name), "members", group.members());
    return RegistryItems.with(item, "servers", group.servers());
  }
}
