package dev.toolgate.upstream.catalog;

import static java.util.Objects.requireNonNull;

import dev.toolgate.config.ToolNames;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.policy.ToolName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Chooses the names that clients see: portable, distinct, and the same whatever the order of the
 * servers. A name that several want goes to none of them, so no server can take another's calls.
 */
final class ListedNames {
  static final int LONGEST = 48;
  private static final int HASH = 8;
  private static final int SHORTEST_SERVER = 8;
  private static final Pattern UNPORTABLE = Pattern.compile("[^A-Za-z0-9_-]");

  /** A server's tool or prompt. */
  record Item(String server, String name) {
    String identity() {
      return ToolName.of(server, name).full();
    }
  }

  private final ToolNames style;
  private final Map<Item, String> listed = new HashMap<>();
  private final Map<String, Item> routes = new HashMap<>();
  private final Set<String> taken = new HashSet<>(Set.of("approval_wait"));

  ListedNames(ToolNames style, List<Item> items) {
    this.style = style;
    // Server a's tool b__c is spelt like server a__b's tool c. The longer server name wins, since
    // an admin chose it.
    for (Item item : items) {
      routes.merge(
          item.identity(),
          item,
          (one, other) -> one.server().length() > other.server().length() ? one : other);
    }
    List<Item> rest = items;
    if (style == ToolNames.BARE) {
      // A bare name must not equal the name that another item would fall back to.
      Set<String> fallbacks = new HashSet<>();
      items.forEach(item -> fallbacks.addAll(List.of(qualified(item), hashed(item, 0))));
      rest = assign(rest, item -> fallbacks.contains(item.name()) ? "" : item.name());
    }
    rest = assign(rest, this::qualified);
    for (int round = 0; !rest.isEmpty(); round++) {
      int salt = round;
      rest = assign(rest, item -> hashed(item, salt));
    }
  }

  String listed(Item item) {
    return requireNonNull(listed.get(item));
  }

  /** By listed name and by identity. */
  Map<String, Item> routes() {
    return routes;
  }

  /** Returns the items that did not get the name that they wanted. */
  private List<Item> assign(List<Item> items, Function<Item, String> wish) {
    Map<String, List<Item>> wishes = new HashMap<>();
    List<Item> rest = new ArrayList<>();
    for (Item item : items) {
      String name = wish.apply(item);
      if (portable(name) && !taken.contains(name) && routes.getOrDefault(name, item).equals(item)) {
        wishes.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(item);
      } else {
        rest.add(item);
      }
    }
    wishes.forEach(
        (name, rivals) -> {
          taken.add(name);
          if (rivals.size() == 1) {
            listed.put(rivals.get(0), name);
            routes.put(name, rivals.get(0));
          } else {
            rest.addAll(rivals);
          }
        });
    return rest;
  }

  private static boolean portable(String name) {
    return !name.isEmpty() && name.length() <= LONGEST && !UNPORTABLE.matcher(name).find();
  }

  private String qualified(Item item) {
    return prefix() + item.server() + "__" + item.name();
  }

  private String prefix() {
    return style == ToolNames.FULL ? "mcp__" : "";
  }

  // The server's name is shortened first, since the tool's name tells a model what it does.
  private String hashed(Item item, int salt) {
    int room = LONGEST - HASH - 1;
    int serverRoom = Math.max(SHORTEST_SERVER, room - prefix().length() - 2 - item.name().length());
    String stem =
        style == ToolNames.BARE
            ? item.name()
            : prefix() + cut(item.server(), serverRoom) + "__" + item.name();
    String hash = Hashes.sha256Hex(salt + "\n" + item.server() + "\n" + item.name());
    return cut(UNPORTABLE.matcher(stem).replaceAll("_"), room) + "_" + hash.substring(0, HASH);
  }

  private static String cut(String text, int most) {
    return text.substring(0, Math.min(most, text.length()));
  }
}
