package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.policy.model.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An item of a profile's {@code when}: what a call also does if its arguments are of some form. The
 * keys of both tests are arguments' names, parted by spaces.
 *
 * @param ifFound each pattern must be found in some text of its arguments
 * @param unless the condition does not hold if each pattern matches every text of its arguments
 * @param kind the call's kind, if that is stricter than the tool's
 * @param arguments further meanings, beside those that the arguments always have
 */
record Condition(
    Map<String, Pattern> ifFound,
    Map<String, Pattern> unless,
    @Nullable ToolKind kind,
    Selectors arguments) {

  boolean holds(Fields call) {
    for (Map.Entry<String, Pattern> test : ifFound.entrySet()) {
      if (texts(call, test.getKey()).stream().noneMatch(test.getValue().asPredicate())) {
        return false;
      }
    }
    for (Map.Entry<String, Pattern> test : unless.entrySet()) {
      if (!texts(call, test.getKey()).stream().allMatch(test.getValue().asMatchPredicate())) {
        return true;
      }
    }
    return unless.isEmpty();
  }

  /** An argument that is missing, or that the server may ignore, also counts as empty. */
  private static List<String> texts(Fields call, String names) {
    List<String> texts = new ArrayList<>();
    for (String name : names.split(" ", -1)) {
      JsonNode exact = call.get(name);
      if (!exact.isValueNode() || !call.declares(name)) {
        texts.add("");
      }
      call.spellings(name).forEach(key -> texts.addAll(Fields.texts(call.get(key))));
    }
    return texts;
  }
}
