package dev.toolgate.config;

import dev.toolgate.config.ConfigEntry.Origin;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The entries that are in force, and the checks between them. It is filled once, in order. */
final class Entries {
  /** An entry that cannot do without another comes after it. */
  static final List<Section> ORDER =
      List.of(
          Section.ROLES,
          Section.USERS,
          Section.SERVERS,
          Section.GROUPS,
          Section.POLICIES,
          Section.HOOKS,
          Section.CONNECTIONS);

  static final Set<Section> ALL = Set.copyOf(ORDER);

  private final Map<Section, Map<String, ConfigEntry>> sections = new EnumMap<>(Section.class);
  private final Map<String, ConfigEntry> tokens = new HashMap<>();

  /** An empty set in which these entries' tokens are spoken for, whichever section comes first. */
  Entries tokensOnly() {
    Entries empty = new Entries();
    empty.tokens.putAll(tokens);
    return empty;
  }

  Map<String, ConfigEntry> in(Section section) {
    return sections.getOrDefault(section, Map.of());
  }

  List<ConfigEntry> all() {
    List<ConfigEntry> all = new ArrayList<>();
    ORDER.forEach(section -> all.addAll(in(section).values()));
    return all;
  }

  @SuppressWarnings("unchecked") // EntryReader gives each section one type of value.
  <T> Map<String, T> values(Section section) {
    Map<String, T> values = new LinkedHashMap<>();
    in(section).forEach((name, entry) -> values.put(name, (T) entry.value()));
    return Collections.unmodifiableMap(values);
  }

  void add(ConfigEntry entry) {
    sections
        .computeIfAbsent(entry.section(), any -> new LinkedHashMap<>())
        .put(entry.name(), entry);
    String hash = tokenHash(entry);
    if (hash != null) {
      tokens.put(hash, entry);
    }
  }

  /** Whether a group has this user's name, or a user this group's. An offer could mean either. */
  boolean hasNamesake(Section section, String name) {
    return switch (section) {
      case USERS -> in(Section.GROUPS).containsKey(name);
      case GROUPS -> in(Section.USERS).containsKey(name);
      default -> false;
    };
  }

  /** Throws if the entry lacks what it cannot work without. */
  void checkNeeds(ConfigEntry entry, boolean usersKnown) {
    ConfigNode node = entry.node();
    if (entry.value() instanceof UserConfig user
        && !UserConfig.BUILT_IN_ROLES.contains(user.role())) {
      Set<String> roles = new LinkedHashSet<>(UserConfig.BUILT_IN_ROLES);
      roles.addAll(names(Section.ROLES));
      node.get("role").reference("role", roles);
    }
    if (entry.value() instanceof ConnectionConfig connection) {
      if (usersKnown) {
        node.get("user").reference("user", names(Section.USERS));
      }
      node.get("policy").optional(policy -> policy.reference("policy", names(Section.POLICIES)));
      if (connection.channel() != null) {
        ConfigEntry hook =
            in(Section.HOOKS).get(node.get("channel").reference("hook", names(Section.HOOKS)));
        if (hook == null || !(hook.value() instanceof HookConfig.Chat)) {
          throw node.get("channel").error("expected a telegram, discord or slack hook");
        }
      }
    }
    ConfigEntry holder = tokens.get(tokenHash(entry));
    if (holder != null
        && !(holder.section() == entry.section() && holder.name().equals(entry.name()))) {
      String other = entry.origin() == Origin.FILE ? " by " + holder.node().place() : "";
      throw node.get("token").error("is already used" + other + "; each needs its own token");
    }
  }

  /**
   * Reports each name in the entry's lists that stands for nothing. The entry works without them,
   * and leaving a group out would open its servers to everyone.
   *
   * @param known the sections in which a name can be looked up
   */
  void checkMentions(ConfigEntry entry, Set<Section> known, Consumer<ConfigException> dangling) {
    ConfigNode node = entry.node();
    Mentions check = (names, what, among) -> mentions(names, what, among, known, dangling);
    switch (entry.section()) {
      case USERS -> check.in(node.get("policies").items(), "policy", List.of(Section.POLICIES));
      case GROUPS -> {
        check.in(node.get("members").items(), "user", List.of(Section.USERS));
        check.in(node.get("servers").items(), "server", List.of(Section.SERVERS));
      }
      case CONNECTIONS -> check.in(node.get("servers").items(), "server", List.of(Section.SERVERS));
      case POLICIES -> {
        List<Section> people = List.of(Section.USERS, Section.GROUPS);
        check.in(node.get("offeredTo").items(), "user or group", people);
        check.in(RuleReader.approvers(node), "user or group", people);
      }
      case HOOKS -> check.in(node.get("people").entries().values(), "user", List.of(Section.USERS));
      default -> {}
    }
  }

  void requireMentions(ConfigEntry entry, Set<Section> known) {
    checkMentions(
        entry,
        known,
        dangling -> {
          throw dangling;
        });
  }

  private interface Mentions {
    void in(Iterable<ConfigNode> names, String what, List<Section> among);
  }

  private void mentions(
      Iterable<ConfigNode> names,
      String what,
      List<Section> among,
      Set<Section> known,
      Consumer<ConfigException> dangling) {
    for (ConfigNode name : names) {
      if (known.containsAll(among)
          && among.stream().noneMatch(s -> in(s).containsKey(name.text()))) {
        try {
          name.reference(what, among.stream().flatMap(each -> names(each).stream()).toList());
        } catch (ConfigException e) {
          dangling.accept(e);
        }
      }
    }
  }

  private Set<String> names(Section section) {
    return in(section).keySet();
  }

  private static @Nullable String tokenHash(ConfigEntry entry) {
    if (entry.value() instanceof UserConfig user) {
      return user.tokenHash();
    }
    return entry.value() instanceof ConnectionConfig connection ? connection.tokenHash() : null;
  }
}
