package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What the names of tools and arguments usually mean, from {@code names.json}. */
final class NameHints {
  /** What an argument's name suggests. */
  enum Hint {
    TEXT,
    PATH,
    /** A path only if the value looks like one. */
    MAYBE_PATH,
    COMMAND,
    COMMANDS,
    CWD,
    URL,
    HOST,
    APP,
    NONE
  }

  private static final JsonNode DATA = ToolData.read("names.json");
  private static final Map<String, Hint> WHOLE = hints("whole");
  private static final Map<String, Hint> LAST_WORD = hints("lastWord");

  static final Set<String> INPUTS = words("inputs");
  static final Set<String> OUTPUTS = words("outputs");
  static final Set<String> CONTENTS = words("contents");
  static final Set<String> COMMAND_ARGUMENTS = words("commandArguments");
  static final Set<String> COMMAND_INPUTS = words("commandInputs");
  static final Set<String> READING_VERBS = words("readingVerbs");
  static final Set<String> WRITING_VERBS = words("writingVerbs");
  static final Set<String> DELETING_VERBS = words("deletingVerbs");
  static final Set<String> MOVING_VERBS = words("movingVerbs");
  static final Set<String> COPYING_VERBS = words("copyingVerbs");

  private NameHints() {}

  static Hint hint(List<String> words) {
    if (words.isEmpty()) {
      return Hint.NONE;
    }
    // Joined, the words also give the name that odd capitals split, as in "pAth".
    String joined = words.size() == 1 ? words.get(0) : String.join("", words);
    Hint whole = WHOLE.getOrDefault(joined, LAST_WORD.get(joined));
    return whole != null ? whole : LAST_WORD.getOrDefault(words.get(words.size() - 1), Hint.NONE);
  }

  /** The lower-case words of a name in camel, snake or kebab case. Digits only separate. */
  static List<String> split(String name) {
    List<String> words = new ArrayList<>(3);
    int start = 0;
    for (int i = 0; i <= name.length(); i++) {
      boolean separator = i == name.length() || !Character.isLetter(name.charAt(i));
      if (separator
          || (i > start
              && Character.isUpperCase(name.charAt(i))
              && Character.isLowerCase(name.charAt(i - 1)))) {
        if (i > start) {
          words.add(name.substring(start, i).toLowerCase(Locale.ROOT));
        }
        start = separator ? i + 1 : i;
      }
    }
    return words;
  }

  static boolean any(List<String> words, Set<String> wanted) {
    for (String word : words) {
      if (wanted.contains(word)) {
        return true;
      }
    }
    return false;
  }

  private static Set<String> words(String key) {
    return ToolData.strings(DATA.required(key));
  }

  private static Map<String, Hint> hints(String key) {
    Map<String, Hint> hints = new HashMap<>();
    for (Map.Entry<String, JsonNode> group : DATA.required(key).properties()) {
      Hint hint = Hint.valueOf(group.getKey().toUpperCase(Locale.ROOT));
      group.getValue().forEach(word -> hints.put(word.asText(), hint));
    }
    return hints;
  }
}
