package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Rights;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.Permission;
import dev.toolgate.config.Section;
import dev.toolgate.config.UserConfig;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;

/** The built-in roles and the custom ones. An entry has {@code permissions}. */
@Singleton
public final class Roles implements Registry<RoleView> {

  private final Settings settings;
  private final Changes changes;

  Roles(Settings settings, Changes changes) {
    this.settings = settings;
    this.changes = changes;
  }

  @Override
  public Section section() {
    return Section.ROLES;
  }

  @Override
  public List<RoleView> list(Actor actor) {
    actor.require(Permission.USERS_MANAGE);
    Config config = settings.current();
    return Stream.concat(
            UserConfig.BUILT_IN_ROLES.stream(), config.roles().keySet().stream().sorted())
        .map(name -> item(config, name))
        .toList();
  }

  @Override
  public RoleView put(Actor actor, String name, ObjectNode entry, Precondition expected) {
    return changes.make(
        actor,
        change -> {
          requireCustom(change, name);
          expected.check(change.edit, Section.ROLES, name);
          Config after = change.put(Section.ROLES, name, entry);
          change.grantLimits.requireAll(new Rights(after).permissions(name));
          RoleView item = item(after, name);
          change.record("set the role " + name + ": " + Json.array(item.permissions()));
          return item;
        });
  }

  @Override
  public void delete(Actor actor, String name, Precondition expected) {
    changes.run(
        actor,
        change -> {
          requireCustom(change, name);
          expected.check(change.edit, Section.ROLES, name);
          change.existing(Section.ROLES, name);
          List<String> holders =
              change.before.users().values().stream()
                  .filter(user -> user.role().equals(name))
                  .map(UserConfig::name)
                  .toList();
          if (!holders.isEmpty()) {
            throw Problem.conflict(
                "Give another role to " + String.join(", ", holders) + " first.");
          }
          change.edit.delete(Section.ROLES, name);
          change.record("deleted the role " + name);
        });
  }

  private static void requireCustom(Change change, String name) {
    change.actor.require(Permission.USERS_MANAGE);
    if (UserConfig.BUILT_IN_ROLES.contains(name)) {
      throw Problem.conflict(name + " is built in. Choose another name.");
    }
    change.grantLimits.requireOverRole(name);
  }

  private RoleView item(Config config, String name) {
    return new RoleView(
        name,
        UserConfig.BUILT_IN_ROLES.contains(name)
            ? EntrySource.BUILT_IN
            : EntrySource.of(config, Section.ROLES, name),
        settings.etag(config, Section.ROLES, name),
        Listed.words(new Rights(config).permissions(name)));
  }
}
