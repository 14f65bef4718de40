package dev.toolgate.access.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.GroupConfig;
import dev.toolgate.config.Permission;
import dev.toolgate.config.Section;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;

/** Groups. */
@Singleton
public final class Groups implements Registry<GroupView> {
  private final Settings settings;
  private final Changes changes;

  Groups(Settings settings, Changes changes) {
    this.settings = settings;
    this.changes = changes;
  }

  @Override
  public Section section() {
    return Section.GROUPS;
  }

  @Override
  public List<GroupView> list(Actor actor) {
    actor.require(Permission.USERS_MANAGE);
    Config config = settings.current();
    return config.groups().keySet().stream().sorted().map(name -> item(config, name)).toList();
  }

  @Override
  public GroupView put(Actor actor, String name, ObjectNode entry, Precondition expected) {
    return changes.make(
        actor,
        change -> {
          change.actor.require(Permission.USERS_MANAGE);
          expected.check(change.edit, Section.GROUPS, name);
          Config after = change.put(Section.GROUPS, name, entry);
          change.grantLimits.requireNothingGained(after);
          GroupView item = item(after, name);
          change.record(
              "set the group %s: members %s, servers %s"
                  .formatted(name, Json.array(item.members()), Json.array(item.servers())));
          return item;
        });
  }

  @Override
  public void delete(Actor actor, String name, Precondition expected) {
    changes.run(
        actor,
        change -> {
          change.actor.require(Permission.USERS_MANAGE);
          expected.check(change.edit, Section.GROUPS, name);
          change.existing(Section.GROUPS, name);
          change.edit.delete(Section.GROUPS, name);
          Change.strike(change.edit, Section.POLICIES, "offeredTo", name);
          Config after = change.edit.config();
          change.grantLimits.requireNothingGained(after);
          if (after.users().containsKey(name)
              && after.policies().values().stream()
                  .anyMatch(policy -> policy.offeredTo().contains(name))) {
            throw Problem.conflict(
                "The user "
                    + name
                    + " would gain what the configuration file offers to this group. Take the name out of offeredTo there first.");
          }
          change.record("deleted the group " + name);
        });
  }

  private GroupView item(Config config, String name) {
    GroupConfig group = requireNonNull(config.groups().get(name));
    return new GroupView(
        name,
        EntrySource.of(config, Section.GROUPS, name),
        settings.etag(config, Section.GROUPS, name),
        Listed.words(group.members()),
        Listed.words(group.servers()));
  }
}
