package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.tool.Meaning.Trait;
import dev.toolgate.policy.tool.NameHints.Hint;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks a call's arguments, and collects every value that is more than text. */
final class Extraction {
  /** Only the end of a longer name is kept, since it is repeated for every value under it. */
  private static final int LONGEST_NAME = 200;

  private final List<Argument> found = new ArrayList<>(2);
  private final Assembly assembly;
  private @Nullable Guesser guesser;

  /** The indexes of the values that have a declared working directory beside or above them. */
  private final BitSet placed = new BitSet();

  /** A field of an object, or an item of one, with its name in the call. */
  private record Place(Fields owner, String key, String name) {
    Place item() {
      return new Place(owner, key, shorten(name + "[]"));
    }
  }

  Extraction(JsonNode call) {
    assembly = new Assembly(call, found);
  }

  /** With no guesser, what the selectors do not mention is text. */
  void walk(Fields arguments, @Nullable Guesser guesser) {
    this.guesser = guesser;
    fields("", arguments, Hint.NONE);
  }

  /** A list item's working directory is not the other items', which may run in the default one. */
  List<Argument> found() {
    if (!placed.isEmpty() && placed.cardinality() < found.size()) {
      found.replaceAll(
          each ->
              each.role() == Role.CWD && each.name().contains("[]")
                  ? new Argument(each.name(), Role.CWD, each.value(), each.tree(), null, false)
                  : each);
    }
    return found;
  }

  private void fields(String prefix, Fields fields, Hint outer) {
    int start = found.size();
    boolean hasDirectory = false;
    for (Map.Entry<String, JsonNode> field : fields.all()) {
      int next = found.size();
      String key = field.getKey();
      Place place = new Place(fields, key, shorten(prefix.isEmpty() ? key : prefix + '.' + key));
      Selectors inner = fields.selectors(key);
      Meaning meaning = inner == null ? null : inner.meaning();
      if (inner != null && meaning != null) {
        described(place, field.getValue(), inner, meaning);
      } else if (inner != null || (guesser != null && !belongsToCommand(key, fields))) {
        List<String> words = words(key, fields);
        // The name of a file is its path: {"file": {"name": ...}}.
        boolean file = outer == Hint.PATH && key.equalsIgnoreCase("name");
        Hint hint = file ? outer : hint(key, fields);
        guessed(place, words, hint, field.getValue());
        if (hint != Hint.COMMAND && guesser != null && mayBeProgram(key, fields)) {
          assembly.command(place.name(), field.getValue(), fields, false);
        }
      }
      hasDirectory |=
          field.getValue().isTextual()
              && next < found.size()
              && found.get(next).role() == Role.CWD
              && found.get(next).declared();
    }
    if (hasDirectory) {
      placed.set(start, found.size());
    }
  }

  private void described(Place place, JsonNode value, Selectors selectors, Meaning meaning) {
    if (value.isNull() || (meaning.is(Role.TEXT) && !selectors.hasChildren())) {
      return;
    }
    if (value.isObject() && selectors.hasChildren()) {
      fields(place.name(), place.owner().enter(place.key(), value), Hint.NONE);
    } else if (value.isArray() && !meaning.is(Role.COMMAND)) {
      value.forEach(item -> described(place.item(), item, selectors, meaning));
    } else if (value.isArray() && selectors.eachItem()) {
      value.forEach(item -> add(place.item(), meaning, item));
    } else {
      add(
          place,
          meaning,
          value.isArray() && meaning.has(Trait.LINE) ? MissingNode.getInstance() : value);
    }
  }

  private void guessed(Place place, List<String> words, Hint hint, JsonNode value) {
    if (value.isObject()) {
      fields(place.name(), place.owner().enter(place.key(), value), hint);
    } else if (value.isArray() && hint == Hint.COMMAND && value.path(0).isTextual()) {
      if (guesser != null) {
        add(place, Meaning.of(Role.COMMAND), value);
      }
    } else if (value.isArray()) {
      Hint each = hint == Hint.COMMANDS ? Hint.COMMAND : hint;
      value.forEach(item -> guessed(place.item(), words, each, item));
    } else if (guesser != null && value.isTextual() && !value.textValue().isEmpty()) {
      add(place, guesser.guess(words, hint, value.textValue(), place.owner()), value);
    }
  }

  /**
   * The words of {@code {"command": "ls", "args": [...]}} are judged as part of the command. Beside
   * a command that the server may ignore they are also judged alone, or it could hide them.
   */
  private static boolean belongsToCommand(String key, Fields fields) {
    if (fields.get(key).isObject()
        || NameHints.COMMAND_ARGUMENTS.stream().noneMatch(key::equalsIgnoreCase)
        || fields.spellings(key).size() > 1) {
      return false;
    }
    for (Map.Entry<String, JsonNode> sibling : fields.all()) {
      Selectors selectors = fields.selectors(sibling.getKey());
      Meaning meaning = selectors == null ? null : selectors.meaning();
      boolean command =
          meaning == null
              ? hint(sibling.getKey(), fields) == Hint.COMMAND
              : meaning.is(Role.COMMAND);
      if (command
          && !sibling.getValue().asText("").isEmpty()
          && (fields.declares(sibling.getKey())
              || !(fields.schema().known() || fields.declares(key)))) {
        return true;
      }
    }
    return false;
  }

  private static List<String> words(String key, Fields fields) {
    return NameHints.split(shorten(fields.schema().spelling(key)));
  }

  /** A {@code program} is a command if the words beside it are declared. */
  private static Hint hint(String key, Fields fields) {
    return mayBeProgram(key, fields)
            && fields.spellings(NameHints.COMMAND_ARGUMENTS).stream().anyMatch(fields::declares)
        ? Hint.COMMAND
        : NameHints.hint(words(key, fields));
  }

  private static boolean mayBeProgram(String key, Fields fields) {
    return key.equalsIgnoreCase("program")
        && (fields.get(key).isTextual() || fields.get(key).path(0).isTextual())
        && !fields.spellings(NameHints.COMMAND_ARGUMENTS).isEmpty();
  }

  private void add(Place place, Meaning meaning, JsonNode argument) {
    if (meaning.is(Role.TEXT)) {
      return;
    }
    Fields owner = place.owner();
    boolean declared = owner.declares(place.key());
    for (JsonNode value : meaning.values(argument)) {
      for (Role role : meaning.roles(value)) {
        switch (role) {
          case COMMAND -> assembly.command(place.name(), value, owner, declared);
          case HOST -> assembly.host(place.name(), value, owner, declared);
          default -> {
            // Another spelling beside it can cancel a directory, which leaves the default one.
            boolean sure =
                declared && (role != Role.CWD || owner.spellings(place.key()).size() == 1);
            found.add(new Argument(place.name(), role, value, meaning.has(Trait.TREE), null, sure));
          }
        }
      }
    }
  }

  private static String shorten(String name) {
    return name.substring(Math.max(0, name.length() - LONGEST_NAME));
  }
}
