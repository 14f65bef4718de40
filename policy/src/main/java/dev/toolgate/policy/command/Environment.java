package dev.toolgate.policy.command;

import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import dev.toolgate.policy.text.Words;
import java.util.List;

/** What {@code environment.txt} knows of variables, settings and the places of programs. */
final class Environment {
  private static final List<String> ALTERING = patterns("variables that change what runs");
  private static final List<String> HARMLESS = patterns("settings that do not change what runs");
  private static final List<String> STORABLE = patterns("settings that may also be stored");
  private static final List<String> SETTABLE = patterns("variables that may be set");
  private static final List<String> PRINTABLE = patterns("variables that may also be printed");
  private static final List<String> EXPORTED = patterns("variables that may be exported already");
  private static final List<String> SECRET = patterns("names of secrets");
  private static final List<String> FIXED = patterns("variables that PowerShell keeps");
  private static final List<String> SECRET_STORES = patterns("drives and keys that hold secrets");
  private static final List<String> DIRECTORIES = patterns("names of protected directories");
  private static final List<String> USUAL = patterns("usual directories");

  private Environment() {}

  /** Whether {@code NAME=value} may make a program's name run something else, or more. */
  static boolean alters(String name, String value) {
    String lower = Words.lower(name);
    return Wildcard.matchesAny(ALTERING, lower) && !isPlainPager(lower, value);
  }

  private static boolean isPlainPager(String lowerName, String value) {
    return lowerName.endsWith("pager") && (value.isEmpty() || value.equals("cat"));
  }

  /** Whether programs that only read still do with {@code NAME=value} in their environment. */
  static boolean isSettable(String name, String value) {
    String lower = Words.lower(name);
    return Wildcard.matchesAny(SETTABLE, lower) || isPlainPager(lower, value);
  }

  /** Whether a plain assignment, without {@code export}, may change what programs do. */
  static boolean reachesPrograms(String name, String value) {
    return Wildcard.matchesAny(EXPORTED, Words.lower(name)) && !isSettable(name, value);
  }

  /** Whether the variable of that name, if the environment has one, is known to be no secret. */
  static boolean isPrintable(String name) {
    String lower = Words.lower(name);
    return !Marks.hasAny(name)
        && (Wildcard.matchesAny(SETTABLE, lower) || Wildcard.matchesAny(PRINTABLE, lower));
  }

  /** Whether it is named like a secret in the environment. An assignment to it may have failed. */
  static boolean isSecretName(String name) {
    return name.chars().noneMatch(Character::isLowerCase)
        && Wildcard.matchesAny(SECRET, Words.lower(name));
  }

  static boolean isKeptByPowerShell(String name) {
    return FIXED.contains(Words.lower(name));
  }

  static boolean isSecretStore(String path) {
    return (path.indexOf(':') > 0 || path.indexOf('\\') > 0)
        && Wildcard.matchesAny(SECRET_STORES, Words.lower(path));
  }

  /** Whether a name, which may be a glob, is usually that of a directory if it is protected. */
  static boolean isDirectoryName(String name) {
    String lower = Words.lower(name);
    return DIRECTORIES.stream().anyMatch(directory -> Wildcard.matches(lower, directory));
  }

  static boolean isHarmlessToStore(String key, String setting) {
    // An address such as `ext::command` names a helper program.
    return !Marks.hasAny(key)
        && !setting.contains("::")
        && (isHarmlessSetting(key, setting) || Wildcard.matchesAny(STORABLE, key));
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
