package dev.toolgate.access.admin;

import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.NameHolder;
import dev.toolgate.access.credential.Accounts;
import dev.toolgate.access.credential.Grants;
import dev.toolgate.access.credential.Links;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.config.UserConfig;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Scheduler;
import io.micronaut.context.annotation.Context;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes what a disabled or deleted user leaves behind. None of it works meanwhile; this keeps it
 * from coming back when the user is enabled again, or when somebody else is given the name.
 */
@Context
final class DepartedUsers {
  private final Settings settings;
  private final Accounts accounts;
  private final ConsoleSessions sessions;
  private final Links links;
  private final Grants grants;
  private final List<NameHolder> holders;
  private @Nullable Config swept;

  DepartedUsers(
      Settings settings,
      Accounts accounts,
      ConsoleSessions sessions,
      Links links,
      Grants grants,
      List<NameHolder> holders,
      Scheduler scheduler) {
    this.settings = settings;
    this.accounts = accounts;
    this.sessions = sessions;
    this.links = links;
    this.grants = grants;
    this.holders = holders;
    scheduler.every(Duration.ofMillis(250), "remove former users' credentials", this::followFile);
  }

  void disable(Settings.Edit edit, String user) {
    edit.stored(Section.CONNECTIONS)
        .forEach(
            (name, entry) -> {
              if (entry.path("user").asText().equals(user)) {
                edit.delete(Section.CONNECTIONS, name);
              }
            });
    sessions.endAll(user);
    links.revoke(user);
    grants.deleteAll(user);
  }

  void delete(Settings.Edit edit, String user) {
    disable(edit, user);
    accounts.forget(user);
    holders.forEach(holder -> holder.release(edit.handle(), user));
    Change.strike(edit, Section.GROUPS, "members", user);
    Change.strike(edit, Section.HOOKS, "people", user);
    if (!edit.config().groups().containsKey(user)) {
      Change.strike(edit, Section.POLICIES, "offeredTo", user);
    }
  }

  // Only this file's users count, because another file may use the same data directory.
  private void followFile() {
    Config config = settings.current();
    if (config == swept) {
      return;
    }
    List<String> left =
        accounts.from(config.file()).stream()
            .filter(name -> config.users().get(name) == null || isDisabled(config, name))
            .toList();
    for (String user : left) {
      settings.update(
          edit -> {
            if (isDisabled(config, user)) {
              disable(edit, user);
            } else if (!edit.stored(Section.USERS).containsKey(user)) {
              delete(edit, user);
            }
          });
    }
    swept = config;
  }

  private static boolean isDisabled(Config config, String name) {
    UserConfig user = config.users().get(name);
    return user != null && user.disabled() && config.inFile(Section.USERS, name);
  }
}
