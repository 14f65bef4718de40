package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.tool.NameHints.Hint;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A tool's kind and the roles of its arguments. Each comes from the configuration, else from a
 * profile, else from the arguments' names and shapes.
 */
public final class ToolSpec {
  private final ToolKind kind;
  private final Set<Role> roles = EnumSet.noneOf(Role.class);
  private final Selectors selectors = new Selectors();
  private final @Nullable Guesser guesser;
  private final @Nullable ListingFilter listing;

  private ToolSpec(
      ToolKind kind,
      Map<String, Meaning> meanings,
      @Nullable Guesser guesser,
      @Nullable ListingFilter listing) {
    this.kind = kind;
    this.guesser = guesser;
    this.listing = listing;
    meanings.forEach(selectors::put);
    meanings.values().forEach(meaning -> roles.addAll(meaning.roles()));
  }

  public static ToolSpec of(ToolKind kind, Map<String, Role> arguments) {
    return describe("", null, new ToolConfig(kind, arguments), null, false);
  }

  /**
   * Describes a tool by its upstream name.
   *
   * @param definition the server's own entry in {@code tools/list}, where it is known
   * @param profile one of {@link Profiles#names()}
   */
  public static ToolSpec describe(
      String tool,
      @Nullable ObjectNode definition,
      @Nullable ToolConfig configured,
      @Nullable String profile,
      boolean trustAnnotations) {
    Profile shipped = profile == null ? Profile.NONE : Profiles.get(profile);
    Map<String, Meaning> meanings = new LinkedHashMap<>(shipped.meanings(tool));
    ToolKind kind = shipped.kind(tool);
    if (configured != null) {
      configured.arguments().forEach((name, role) -> configure(meanings, name, role, tool));
      kind = configured.kind() == null ? kind : configured.kind();
    }
    JsonNode listed = definition == null ? MissingNode.getInstance() : definition;
    if (kind == null && trustAnnotations && listed.at("/annotations/readOnlyHint").booleanValue()) {
      kind = ToolKind.READ;
    }
    if (shipped.guesses()) {
      declareCommands(meanings, listed.at("/inputSchema/properties"));
    }
    if (kind == null) {
      boolean runs = meanings.values().stream().anyMatch(meaning -> meaning.is(Role.COMMAND));
      kind = runs ? ToolKind.SHELL : ToolKind.OTHER;
    }
    Guesser guesser = shipped.guesses() ? new Guesser(tool, kind) : null;
    return new ToolSpec(kind, meanings, guesser, shipped.listing(tool));
  }

  /** The configuration has no word for a tree, so the profile or the tool's name supplies it. */
  private static void configure(
      Map<String, Meaning> meanings, String name, Role role, String tool) {
    Meaning shipped = meanings.remove(name);
    List<String> words = NameHints.split(tool);
    boolean tree =
        (shipped != null && shipped.tree())
            || NameHints.any(words, NameHints.MOVING_VERBS)
            || NameHints.any(words, NameHints.COPYING_VERBS);
    meanings.put(name, new Meaning(List.of(role), tree));
  }

  /**
   * A {@code command} that the schema limits to a few words selects an action, and runs nothing.
   */
  private static void declareCommands(Map<String, Meaning> meanings, JsonNode properties) {
    for (Map.Entry<String, JsonNode> property : properties.properties()) {
      String name = property.getKey();
      Hint hint = NameHints.hint(NameHints.split(name));
      JsonNode schema = property.getValue();
      if ((hint != Hint.COMMAND && hint != Hint.COMMANDS)
          || meanings.keySet().stream().anyMatch(key -> mentions(key, name))) {
        continue;
      }
      String type = schema.path(schema.has("items") ? "items" : "").path("type").asText();
      type = type.isEmpty() ? schema.path("type").asText() : type;
      if (schema.has("enum") || schema.has("const")) {
        meanings.put(name, Meaning.TEXT);
      } else if (type.isEmpty() || type.equals("string") || type.equals("array")) {
        meanings.put(hint == Hint.COMMANDS ? name + "[]" : name, Meaning.of(Role.COMMAND));
      }
    }
  }

  private static boolean mentions(String selector, String name) {
    return (selector.replace("[]", "") + ".").startsWith(name + ".");
  }

  public ToolKind kind() {
    return kind;
  }

  /** The kind of this call, which its arguments may make stricter than the tool's. */
  public ToolKind kindOf(ObjectNode arguments) {
    return kind;
  }

  /** Whether the tool's profile, entry or schema gives it an argument with this role. */
  public boolean takes(Role role) {
    return roles.contains(role);
  }

  /** Every value of the call that has a role other than text, in the call's order. */
  public List<Argument> extract(ObjectNode arguments) {
    return Extraction.of(arguments, selectors, guesser);
  }

  /** Whether the tool's results name files in a format that {@link #withoutHidden} knows. */
  public boolean lists() {
    return listing != null;
  }

  /**
   * The result without the entries that are hidden; the same instance if there are none. The
   * predicate gets paths as the call or the server wrote them, and resolves relative ones against
   * the call's working directory.
   */
  public ObjectNode withoutHidden(
      ObjectNode arguments, ObjectNode result, Predicate<String> hiddenPath) {
    return listing == null ? result : listing.withoutHidden(arguments, result, hiddenPath);
  }
}
