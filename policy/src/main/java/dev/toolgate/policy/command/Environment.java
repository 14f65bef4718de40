package dev.toolgate.policy.command;

import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Wildcard;
import dev.toolgate.policy.text.Words;
import java.util.List;

/** What {@code environment.txt} knows of variables, settings and the places of programs. */
final class Environment {
  private static final List<String> ALTERING = patterns("variables that change what runs");
  private static final List<String> HARMLESS = patterns("settings that do not");
  private static final List<String> USUAL = patterns("usual directories");

  private Environment() {}

  /** Whether {@code NAME=value} may make a program's name run something else, or more. */
  static boolean alters(String name, String value) {
    String lower = Words.lower(name);
    return Wildcard.matchesAny(ALTERING, lower)
        && !(lower.endsWith("pager") && (value.isEmpty() || value.equals("cat")));
  }

  static boolean isHarmlessSetting(String key, String setting) {
    return Wildcard.matchesAny(HARMLESS, key)
        || Wildcard.matchesAny(HARMLESS, Words.lower(setting));
  }

  /** Whether a program's word has no directory, or one in which systems keep their own. */
  static boolean isUsualPlace(String word) {
    String directory = word.substring(0, word.length() - Words.baseName(word).length());
    return directory.isEmpty() || USUAL.contains(Words.lower(directory).replace('\\', '/'));
  }

  private static List<String> patterns(String section) {
    return DataFile.section("environment.txt", section).stream()
        .flatMap(line -> Words.split(line, ' ').stream())
        .map(word -> Wildcard.stars(Words.lower(word)))
        .toList();
  }
}
