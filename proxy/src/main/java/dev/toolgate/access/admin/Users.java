package dev.toolgate.access.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Rights;
import dev.toolgate.access.SecondFactor;
import dev.toolgate.access.credential.Accounts;
import dev.toolgate.access.credential.Accounts.Slot;
import dev.toolgate.access.credential.Authenticators;
import dev.toolgate.access.credential.Links;
import dev.toolgate.access.credential.Links.Purpose;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.Permission;
import dev.toolgate.config.Section;
import dev.toolgate.config.UserConfig;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;

/** Users. A {@code token} or {@code totpSecret} that an entry leaves out stays as it was. */
@Singleton
public final class Users implements Registry<UserView> {
  private static final List<String> CREDENTIALS = List.of("token", "tokenHash", "totpSecret");

  private final Settings settings;
  private final Changes changes;
  private final DepartedUsers departures;
  private final Accounts accounts;
  private final Authenticators authenticators;
  private final SecondFactor factors;
  private final Links links;

  Users(
      Settings settings,
      Changes changes,
      DepartedUsers departures,
      Accounts accounts,
      Authenticators authenticators,
      SecondFactor factors,
      Links links) {
    this.settings = settings;
    this.changes = changes;
    this.departures = departures;
    this.accounts = accounts;
    this.authenticators = authenticators;
    this.factors = factors;
    this.links = links;
  }

  @Override
  public Section section() {
    return Section.USERS;
  }

  @Override
  public List<UserView> list(Actor actor) {
    actor.require(Permission.USERS_MANAGE);
    Config config = settings.current();
    return config.users().values().stream()
        .sorted(Comparator.comparing(UserConfig::name))
        .map(user -> item(config, user))
        .toList();
  }

  @Override
  public UserView put(Actor actor, String name, ObjectNode given, Precondition expected) {
    return changes.make(
        actor,
        change -> {
          change.grantLimits.requireOverUser(name);
          expected.check(change.edit, Section.USERS, name);
          ObjectNode stored = change.stored(Section.USERS, name);
          ObjectNode entry = given.deepCopy().without(ProvidedUsers.KEY);
          if (stored != null && stored.has(ProvidedUsers.KEY)) {
            entry.set(ProvidedUsers.KEY, stored.get(ProvidedUsers.KEY));
          }
          if (stored == null) {
            change.before.validate(Section.USERS, name, entry);
            departures.delete(change.edit, name);
          }
          Config after = change.put(Section.USERS, name, entry);
          UserConfig user = requireNonNull(after.users().get(name));
          change.grantLimits.requireOverRole(user.role());
          requireAnOwner(change, after);
          ProvidedUsers.requireRoleMayBeSet(change.before, user);
          if (!user.disabled() && !name.equals(actor.name())) {
            change.grantLimits.requireAsStrongAs(name);
          }
          change.grantLimits.requireNothingGained(after);
          storeCredentials(change, user);
          change.edit.put(Section.USERS, name, entry.deepCopy().without(CREDENTIALS));
          if (user.disabled()) {
            departures.disable(change.edit, name);
          }
          change.record(
              "set the user %s: role %s%s%s"
                  .formatted(
                      name,
                      user.role(),
                      user.policies().isEmpty() ? "" : ", policies " + user.policies(),
                      user.disabled() ? ", disabled" : ""));
          return item(change.edit.config(), user);
        });
  }

  @Override
  public void delete(Actor actor, String name, Precondition expected) {
    changes.run(
        actor,
        change -> {
          change.grantLimits.requireOverUser(name);
          expected.check(change.edit, Section.USERS, name);
          change.existing(Section.USERS, name);
          change.edit.delete(Section.USERS, name);
          requireAnOwner(change, change.edit.config());
          departures.delete(change.edit, name);
          change.record("deleted the user " + name);
        });
  }

  /**
   * A one-time link for another user, also one from the file: an invitation, or if they have
   * enrolled a recovery link. Their present factors work until it is used.
   */
  public Links.Issued link(Actor actor, String name) {
    return changes.make(
        actor,
        change -> {
          requireEnabled(change, name);
          boolean recovery = factors.enrolled(name);
          change.record(
              "made " + (recovery ? "a recovery" : "an invitation") + " link for " + name);
          return links.issue(name, recovery ? Purpose.RECOVERY : Purpose.INVITATION);
        });
  }

  /** A new API token for another user, such as a script's, in place of the last one issued. */
  public String newToken(Actor actor, String name) {
    return changes.make(
        actor,
        change -> {
          requireEnabled(change, name);
          change.record("made a new API token for " + name);
          return accounts.issueToken(name);
        });
  }

  // These live beside the user's other credentials, so that there is one of each to replace.
  private void storeCredentials(Change change, UserConfig user) {
    if (user.tokenHash() != null) {
      requireAnother(change, user.name());
      String holder = accounts.byTokenHash(user.tokenHash());
      if (holder != null && !holder.equals(user.name())) {
        throw Problem.invalid("That token is already used; each needs its own.");
      }
      accounts.set(user.name(), Slot.TOKEN, user.tokenHash());
      change.record("set the API token of " + user.name());
    }
    if (user.totpSecret() != null) {
      requireAnother(change, user.name());
      authenticators.set(user.name(), user.totpSecret());
      change.record("set the authenticator of " + user.name());
    }
  }

  private static void requireEnabled(Change change, String name) {
    requireAnother(change, name);
    UserConfig user = change.before.users().get(name);
    if (user == null) {
      throw Registry.unknown(name);
    }
    if (user.disabled()) {
      throw Problem.conflict(name + " is disabled. Enable them first.");
    }
  }

  // Or an admin's stolen token would give its thief the admin's second factor.
  private static void requireAnother(Change change, String name) {
    change.actor.require(Permission.USERS_MANAGE);
    if (name.equals(change.actor.name())) {
      throw Problem.forbidden(
          "Changing your own credentials takes a factor that you already have. Use your account's page, ask another admin, or run toolgate users recover.");
    }
    change.grantLimits.requireAsStrongAs(name);
  }

  private static void requireAnOwner(Change change, Config after) {
    if (!new Rights(change.before).owners().isEmpty() && new Rights(after).owners().isEmpty()) {
      throw Problem.conflict("That is the last owner. Make another owner first.");
    }
  }

  private UserView item(Config config, UserConfig user) {
    String name = user.name();
    return new UserView(
        name,
        EntrySource.of(config, Section.USERS, name),
        settings.etag(config, Section.USERS, name),
        user.role(),
        user.email(),
        Listed.words(user.policies()),
        user.disabled(),
        factors.enrolled(name),
        user.sso() == null ? null : user.lapsed(config.sso()) ? "lapsed" : "active",
        new Rights(config).groupsOf(name));
  }
}
