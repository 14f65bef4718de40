package dev.toolgate.policy.tool;

import dev.toolgate.policy.model.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An argument's roles, and whether it stands for a directory's whole content. */
record Meaning(List<Role> roles, boolean tree) {
  static final Meaning TEXT = of(Role.TEXT);

  static Meaning of(Role role) {
    return new Meaning(List.of(role), false);
  }

  /** Reads a profile's words, such as {@code "read"} or {@code "delete tree"}. */
  static Meaning parse(String words) {
    List<Role> roles = new ArrayList<>();
    boolean tree = false;
    for (String word : words.split(" ", -1)) {
      if (word.equals("tree")) {
        tree = true;
      } else {
        roles.add(Role.valueOf(word.toUpperCase(Locale.ROOT)));
      }
    }
    return new Meaning(List.copyOf(roles), tree);
  }

  boolean is(Role role) {
    return roles.contains(role);
  }
}
