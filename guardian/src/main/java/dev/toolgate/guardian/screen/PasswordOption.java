package dev.toolgate.guardian.screen;

import static dev.toolgate.guardian.screen.Chars.at;

import dev.toolgate.policy.text.DataFile;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A short option that only its program knows for a password, from {@code password-options.txt}.
 *
 * @param spaced whether the password may also be the next word
 */
record PasswordOption(String program, String flag, boolean spaced) {
  /** How far before its option a program is looked for. */
  private static final int REACH = 400;

  static final List<PasswordOption> ALL =
      DataFile.lines(PasswordOption.class, "password-options.txt").stream()
          .map(line -> line.split(" "))
          .map(words -> new PasswordOption(words[0], words[1].substring(0, 2), words.length > 2))
          .toList();

  private static final PasswordOption[][] BY_LAST_LETTER =
      IntStream.range(0, 128)
          .mapToObj(
              last ->
                  ALL.stream()
                      .filter(option -> option.program.endsWith(Character.toString(last)))
                      .toArray(PasswordOption[]::new))
          .toArray(PasswordOption[][]::new);

  /** The option of the program that this word names. */
  static @Nullable PasswordOption of(String word) {
    PasswordOption option = endingAt(word, word.length());
    return option != null && word.indexOf(' ') < 0 ? option : null;
  }

  /** The span of the password that the option at this dash takes, or zero. */
  static long password(String text, int dash, boolean sparing) {
    boolean nextWord = at(text, dash + 2) == ' ';
    PasswordOption option = at(text, dash - 1) == ' ' ? before(text, dash) : null;
    return option == null || (nextWord && (!option.spaced || at(text, dash + 3) == '-'))
        ? 0
        : NamedValues.value(text, dash + (nextWord ? 3 : 2), nextWord, sparing);
  }

  /**
   * Looks back through the same command. Only an option's first use counts, since a later one is
   * another program's, as in {@code sshpass -p X ssh -p2222}. That also keeps the time linear.
   */
  private static @Nullable PasswordOption before(String text, int dash) {
    char quote = '\0';
    for (int i = dash - 1; i > 0 && i > dash - REACH; i--) {
      char c = text.charAt(i);
      if (Chars.isQuote(c)) {
        quote = quote == '\0' ? c : quote == c ? '\0' : quote;
      } else if (c == ' ') {
        if (i + 1 < dash && text.regionMatches(i + 1, text, dash, 2)) {
          return null;
        }
        PasswordOption option = endingAt(text, i);
        if (option != null && text.startsWith(option.flag, dash)) {
          return option;
        }
      } else if (quote == '\0' && ";|&\n".indexOf(c) >= 0 && text.charAt(i - 1) != '\\') {
        return null;
      }
    }
    return null;
  }

  private static @Nullable PasswordOption endingAt(String text, int end) {
    for (PasswordOption option : BY_LAST_LETTER[at(text, end - 1) & 127]) {
      int start = end - option.program.length();
      if (text.startsWith(option.program, start)
          && (!Chars.is(at(text, start - 1), Chars.INERT) || text.startsWith("bin/", start - 4))) {
        return option;
      }
    }
    return null;
  }
}
