package dev.toolgate.access;

import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.GroupConfig;
import dev.toolgate.config.Permission;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.UserConfig;
import dev.toolgate.policy.model.Circumstances;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What roles, groups and offers give to each user under one configuration. */
public record Rights(Config config) {
  public static final String OWNER = "owner";
  public static final String ADMIN = "admin";
  public static final String MEMBER = "member";

  /** Null if the user is unknown or disabled, or their provider no longer vouches for them. */
  public @Nullable Actor actor(String name) {
    UserConfig user = config.users().get(name);
    return user == null || user.disabled() || user.lapsed(config.sso())
        ? null
        : new Actor(name, user.role(), permissions(user.role()));
  }

  /** The owners who are enabled. */
  public List<UserConfig> owners() {
    return config.users().values().stream()
        .filter(user -> user.role().equals(OWNER) && !user.disabled())
        .toList();
  }

  public Set<Permission> permissions(String role) {
    return role.equals(OWNER) || role.equals(ADMIN)
        ? EnumSet.allOf(Permission.class)
        : config.roles().getOrDefault(role, Set.of());
  }

  public boolean reaches(String user, String server) {
    return usesTools(actor(user)) && !closedTo(user).contains(server);
  }

  /** The servers that some group names, and no group of this user's. Admins are no exception. */
  public Set<String> closedTo(String user) {
    Set<String> named = new HashSet<>();
    Set<String> open = new HashSet<>();
    for (GroupConfig group : config.groups().values()) {
      (group.members().contains(user) ? open : named).addAll(group.servers());
    }
    named.removeAll(open);
    return named;
  }

  /** Whether the user may put the policy on a connection that they make themselves. */
  public boolean mayChoose(Actor user, PolicyConfig policy) {
    return user.isAdmin() || (usesTools(user) && offered(policy, user.name()));
  }

  /** The names of the policies that the user may choose, sorted. */
  public List<String> choices(Actor user) {
    return config.policies().values().stream()
        .filter(policy -> mayChoose(user, policy))
        .map(PolicyConfig::name)
        .sorted()
        .toList();
  }

  /** Whether the user's entry lists the policy, or the policy names them or a group of theirs. */
  public boolean offered(PolicyConfig policy, String user) {
    UserConfig entry = config.users().get(user);
    return named(policy.offeredTo(), user)
        || (entry != null && entry.policies().contains(policy.name()));
  }

  public static boolean usesTools(@Nullable Actor user) {
    return user != null && !user.isGuest();
  }

  /** Whether one of the names is the user's, or that of a group of theirs. */
  public boolean named(Collection<String> names, String user) {
    for (String name : names) {
      // A name that both a user and a group have means the group.
      GroupConfig group = config.groups().get(name);
      if (group == null ? name.equals(user) : group.members().contains(user)) {
        return true;
      }
    }
    return false;
  }

  /** The users and groups that any policy names as approvers. */
  public Set<String> namedApprovers() {
    return config.policies().values().stream()
        .flatMap(policy -> policy.namedApprovers().stream())
        .collect(Collectors.toSet());
  }

  /** A call's circumstances as a rule's condition sees them. */
  public Circumstances circumstances(
      @Nullable String user, @Nullable String connection, Instant now) {
    return new Circumstances(user, user == null ? List.of() : groupsOf(user), connection, now);
  }

  public List<String> groupsOf(String user) {
    return config.groups().values().stream()
        .filter(group -> group.members().contains(user))
        .map(GroupConfig::name)
        .sorted()
        .toList();
  }
}
