package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.Rights;
import dev.toolgate.access.credential.Accounts;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.Config;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.Section;
import dev.toolgate.config.SsoConfig;
import dev.toolgate.config.UserConfig;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.CallRule;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes and updates the users for whom a provider vouches. Every method blocks, and joins the
 * caller's transaction.
 */
@Singleton
public final class ProvidedUsers {
  /** The key of a stored user's entry that only this class writes. */
  static final String KEY = "sso";

  private static final int LONGEST_NAME = 60;

  private final Settings settings;
  private final DepartedUsers departures;
  private final Accounts accounts;
  private final ConsoleSessions sessions;
  private final Audit audit;

  /**
   * What the provider's claims give a person.
   *
   * @param name what they would be called, if that is free
   * @param role null if the provider does not decide it
   * @param groups as the provider names them
   */
  public record Profile(
      String issuer,
      String name,
      @Nullable String email,
      @Nullable String role,
      Set<String> groups) {}

  ProvidedUsers(
      Settings settings,
      DepartedUsers departures,
      Accounts accounts,
      ConsoleSessions sessions,
      Audit audit) {
    this.settings = settings;
    this.departures = departures;
    this.accounts = accounts;
    this.sessions = sessions;
    this.audit = audit;
  }

  /** Makes a user who inherits nothing from anybody, and gives their name. */
  public String create(Profile profile) {
    return settings.edit(
        edit -> {
          Config config = edit.config();
          if (new Rights(config).owners().isEmpty()) {
            throw Problem.conflict(
                "This gateway has no owner yet. Add one under users in its configuration file.");
          }
          String name = freeName(edit, config, profile.name());
          departures.delete(edit, name);
          store(
              edit,
              name,
              Json.object().put("role", Rights.MEMBER),
              profile,
              "signed in at the provider for the first time");
          accounts.ensure(name);
          return name;
        });
  }

  /** Brings the user in line with the claims, which also ends a lapse. */
  public void update(String name, Profile profile) {
    UserConfig user = settings.current().users().get(name);
    if (user != null
        && new UserConfig.Provided(profile.issuer(), profile.groups(), false).equals(user.sso())
        && (profile.role() == null || profile.role().equals(user.role()))
        && (profile.email() == null || profile.email().equals(user.email()))) {
      return;
    }
    change(
        name,
        (edit, entry) -> store(edit, name, entry, profile, "the provider's claims have changed"));
  }

  /** For someone whom the provider refuses: ends their sessions, connections and API token. */
  public void revoke(String name, String why) {
    change(
        name,
        (edit, entry) -> {
          departures.disable(edit, name);
          accounts.set(name, Accounts.Slot.TOKEN, null);
          lapse(edit, name, entry, "ended the sessions and connections of " + name + ": " + why);
        });
  }

  /**
   * For someone of whom the provider has said nothing for too long. Their connections work again
   * once it does.
   */
  public void suspend(String name) {
    change(
        name,
        (edit, entry) -> {
          sessions.endAll(name);
          lapse(
              edit,
              name,
              entry,
              "suspended " + name + ", for whom the provider has not vouched in time");
        });
  }

  /** Throws 409 for a role that would not last, or that must stay with local users. */
  static void requireRoleMayBeSet(Config before, UserConfig user) {
    UserConfig was = before.users().get(user.name());
    SsoConfig sso = before.sso();
    if (user.sso() == null || was == null || was.role().equals(user.role())) {
      return;
    }
    if (user.role().equals(Rights.OWNER)) {
      throw Problem.conflict(
          "An owner is always a local user, so that someone can get in without the provider.");
    }
    if (sso != null && !sso.roles().isEmpty()) {
      throw Problem.conflict(
          "The role of "
              + user.name()
              + " follows their groups at "
              + sso.name()
              + ". Change those there.");
    }
  }

  private void change(String name, BiConsumer<Settings.Edit, ObjectNode> work) {
    settings.update(
        edit -> {
          ObjectNode entry = edit.stored(Section.USERS).get(name);
          if (entry != null && entry.has(KEY) && !settings.current().inFile(Section.USERS, name)) {
            work.accept(edit, entry);
          }
        });
  }

  private void store(
      Settings.Edit edit, String name, ObjectNode entry, Profile profile, String why) {
    if (profile.role() != null) {
      entry.put("role", profile.role());
    }
    if (profile.email() != null) {
      entry.put("email", profile.email());
    }
    entry
        .putObject(KEY)
        .put("issuer", profile.issuer())
        .set("groups", Json.array(new TreeSet<>(profile.groups())));
    edit.put(Section.USERS, name, entry);
    record(
        edit,
        "set the user %s: role %s, the provider's groups %s (%s)"
            .formatted(
                name,
                entry.path("role").asText(Rights.MEMBER),
                entry.path(KEY).path("groups"),
                why));
  }

  private void lapse(Settings.Edit edit, String name, ObjectNode entry, String what) {
    entry.withObjectProperty(KEY).put("lapsed", true);
    edit.put(Section.USERS, name, entry);
    record(edit, what);
  }

  private void record(Settings.Edit edit, String what) {
    audit
        .adminChange(new Actor("single sign-on", Rights.MEMBER, Set.of()), what)
        .accept(edit.handle());
  }

  /**
   * A name that the configuration mentions is not free even if nobody has it, since a person may
   * choose their own name at the provider.
   */
  private static String freeName(Settings.Edit edit, Config config, String wanted) {
    String plain =
        wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9._-]+", "-").replaceAll("^[.-]+", "");
    String base =
        plain.isEmpty() ? "user" : plain.substring(0, Math.min(plain.length(), LONGEST_NAME));
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Stream.of(
            config.users(),
            config.groups(),
            edit.stored(Section.USERS),
            edit.stored(Section.GROUPS))
        .forEach(entries -> taken.addAll(entries.keySet()));
    taken.addAll(new Rights(config).namedApprovers());
    config.groups().values().forEach(group -> taken.addAll(group.members()));
    taken.addAll(config.usersOfFileConnections());
    for (HookConfig hook : config.hooks().values()) {
      if (hook instanceof HookConfig.Chat chat) {
        taken.addAll(chat.people().values());
      }
    }
    for (PolicyConfig policy : config.policies().values()) {
      taken.addAll(policy.offeredTo());
      policy.policy().spec().rules().stream()
          .map(CallRule::when)
          .filter(when -> when != null && when.contains("user.name"))
          .forEach(when -> taken.addAll(List.of(when.split("[\"']"))));
    }
    String name = base;
    for (int n = 2; taken.contains(name); n++) {
      name = base + "-" + n;
    }
    return name;
  }
}
