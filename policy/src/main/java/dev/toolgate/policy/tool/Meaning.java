package dev.toolgate.policy.tool;

import dev.toolgate.policy.model.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * An argument's roles. With both a path role and {@code url}, it is whichever its value looks like.
 *
 * @param tree whether it stands for a directory's whole content
 * @param keyed whether it may be written {@code key=value}
 */
record Meaning(List<Role> roles, boolean tree, boolean keyed) {
  Meaning(List<Role> roles, boolean tree) {
    this(roles, tree, false);
  }

  static final Meaning TEXT = of(Role.TEXT);

  static Meaning of(Role role) {
    return new Meaning(List.of(role), false);
  }

  /** Reads a profile's words, such as {@code "read"} or {@code "delete tree"}. */
  static Meaning parse(String words) {
    List<Role> roles = new ArrayList<>();
    for (String word : words.split(" ", -1)) {
      if (!word.equals("tree") && !word.equals("keyed")) {
        roles.add(Role.valueOf(word.toUpperCase(Locale.ROOT)));
      }
    }
    return new Meaning(List.copyOf(roles), words.contains("tree"), words.contains("keyed"));
  }

  boolean is(Role role) {
    return roles.contains(role);
  }
}
