package dev.toolgate.policy.tool;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A title and then a patch, with a section for each file. The repository's settings choose the
 * prefixes of the names in a section's first line, so every name that the line may hold is tested.
 */
final class DiffFormat implements ListingFilter.Format {
  private static final String PAIR = "diff --git ";
  private static final int MOST_NAMES = 64;
  private static final int LONGEST_HEADING = 16_384;
  private static final Pattern START = Pattern.compile("diff --|\\* Unmerged path |Submodule ");
  private static final Pattern NAMED =
      Pattern.compile(
          "(?:diff --(?:cc|combined)|\\* Unmerged path|(?:rename|copy) (?:from|to)) (.+)"
              + "|Submodule (.+) (?:contains |\\w+\\.\\.).*",
          Pattern.DOTALL);
  private static final Pattern USUAL_PAIR =
      Pattern.compile("([abciow12])/(.+) (?!\\1)[abciow12]/\\2", Pattern.DOTALL);

  @Override
  public String filter(String text, Predicate<String> hidden) {
    List<String> lines = List.of(text.split("\n", -1));
    List<String> kept = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= lines.size(); end++) {
      if (end == lines.size() || starts(lines.get(end))) {
        kept.addAll(shown(lines.subList(start, end), hidden));
        start = end;
      }
    }
    return String.join("\n", kept);
  }

  private static boolean starts(String line) {
    return START.matcher(PrintedNames.withoutColour(line)).lookingAt();
  }

  private static List<String> shown(List<String> section, Predicate<String> hidden) {
    String first = section.get(0);
    if (starts(first)) {
      Set<String> names = names(section);
      boolean known = !names.isEmpty() && names.size() <= MOST_NAMES;
      return known && names.stream().noneMatch(hidden) ? section : List.of();
    }
    // Between the title and the first section, an external diff program may print any file.
    return first.endsWith(":") && section.stream().skip(1).anyMatch(line -> !line.isBlank())
        ? List.of(first, "[Toolgate left out changes in a format that it cannot check.]")
        : section;
  }

  private static Set<String> names(List<String> section) {
    Set<String> names = new LinkedHashSet<>();
    for (String line : section) {
      String plain = PrintedNames.plain(line);
      if (plain.startsWith("@@")) {
        break;
      }
      if (plain.length() <= LONGEST_HEADING) {
        Matcher named = NAMED.matcher(plain);
        if (named.matches()) {
          names.add(named.group(named.group(1) == null ? 2 : 1));
        }
      }
    }
    String heading = PrintedNames.plain(section.get(0));
    if (names.isEmpty() && heading.startsWith(PAIR) && heading.length() <= LONGEST_HEADING) {
      addNamesOfPair(heading.substring(PAIR.length()), names);
    }
    return names;
  }

  /** Unless the file was renamed or copied, the pair has one name twice, each after a prefix. */
  private static void addNamesOfPair(String pair, Set<String> names) {
    Matcher usual = USUAL_PAIR.matcher(pair);
    if (usual.matches()) {
      names.add(usual.group(2));
      return;
    }
    for (int space = pair.indexOf(' '); space >= 0; space = pair.indexOf(' ', space + 1)) {
      int shared = 0;
      while (shared < Math.min(space, pair.length() - space - 1)
          && pair.charAt(space - shared - 1) == pair.charAt(pair.length() - shared - 1)) {
        shared++;
      }
      // The prefixes may end alike. Where the two halves are the same, there is usually none.
      boolean same = 2 * shared + 1 == pair.length();
      for (int at = space - shared; at < space && names.size() <= MOST_NAMES; at++) {
        char before = at == space - shared ? '/' : pair.charAt(at - 1);
        if (pair.charAt(at) != '/'
            && (before == '/' || (!same && !Character.isLetterOrDigit(before)))) {
          names.add(pair.substring(at, space));
        }
      }
    }
  }
}
