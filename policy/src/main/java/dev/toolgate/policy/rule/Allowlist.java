package dev.toolgate.policy.rule;

import dev.toolgate.policy.command.Invocation;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.program.Programs;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code mode: allowlist}: one listed program with plain words, in which no shell could find
 * anything else.
 */
final class Allowlist {
  private static final String RULE = "commands.allowlist";

  /** What cmd.exe or PowerShell may act on even between quotes. */
  private static final String WINDOWS_SIGNS =
      "&|<>^%!;$`()\"'\n\r\u2018\u2019\u201A\u201B\u201C\u201D\u201E";

  private final List<String> programs;

  Allowlist(List<String> programs) {
    this.programs = programs;
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (String program : programs) {
      String lists = "commands.programs lists " + Marks.quote(program);
      if (Programs.runsCode(program)) {
        warnings.add(lists + ", which runs other programs or code, so the list is no boundary");
      } else if (Words.baseName(program).contains(" ") || program.contains("*")) {
        warnings.add(
            lists + ", which can never match: list a program's name, and put words in `rules`");
      }
    }
    return warnings;
  }

  /** Refuses text with anything but words and quotes. It relies on no parser. */
  @Nullable Finding form(CommandText command) {
    if (command.line() == null) {
      // The server may yet join the words into a line for a shell.
      return command.argv().stream()
          .flatMapToInt(String::chars)
          .filter(c -> !isPlain((char) c, command.posix()) && c != '~')
          .mapToObj(c -> feature((char) c))
          .findFirst()
          .orElse(null);
    }
    String line = command.line().strip();
    if (line.startsWith("time ") || line.startsWith("coproc ")) {
      return feature(Marks.quote(line.substring(0, line.indexOf(' '))));
    }
    char quote = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '\\' && command.posix()) {
        // Shells agree on a backslash, but for one before a line break or inside single quotes.
        char next = i + 1 < line.length() ? line.charAt(i + 1) : '\n';
        if (next < ' ' || (quote == '\'' && next == '\'')) {
          return feature(c);
        }
        i += quote == '\'' ? 0 : 1;
      } else if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) {
        quote = quote == 0 ? c : 0;
      } else if (quote == 0
          ? !isPlain(c, command.posix()) && !isInnerTilde(line, i)
          : !isQuotable(c, quote, command.posix())) {
        return feature(c);
      }
    }
    return quote != 0
        ? feature(quote)
        : line.isEmpty()
            ? Finding.deny(
                Finding.Kind.ALLOWLIST, RULE, "The command is empty. Run one of " + programs + ".")
            : null;
  }

  Finding program(Invocation command) {
    String word = command.words.isEmpty() ? "" : command.words.get(0);
    return command.start == 0 && command.alteredAt <= 0 && programs.contains(word)
        ? new Finding(
            Finding.Kind.ALLOWLIST, Verdict.ALLOW, RULE, Marks.quote(word) + " is listed.")
        : Finding.deny(
            Finding.Kind.ALLOWLIST,
            RULE,
            Marks.quote(command.alteredAt > 0 ? command.words.get(command.alteredAt) : word)
                + " would run something that is not listed. Run one of "
                + programs
                + ".");
  }

  private static boolean isPlain(char c, boolean posix) {
    if (c > 127) {
      return Character.isLetterOrDigit(c);
    }
    return Words.isNamePart(c)
        || " -./:=,+@".indexOf(c) >= 0
        || (posix ? c == '%' || c == '^' : c == '\\');
  }

  /** As in {@code HEAD~1}. At the start of a word or a value it would be expanded. */
  private static boolean isInnerTilde(String line, int at) {
    return line.charAt(at) == '~' && at > 0 && Words.isNamePart(line.charAt(at - 1));
  }

  private static boolean isQuotable(char c, char quote, boolean posix) {
    return c != '\0'
        && (posix
            ? quote == '\'' || "$`".indexOf(c) < 0
            : WINDOWS_SIGNS.indexOf(c) < 0 && (quote == '\'' || c != '\\'));
  }

  private static Finding feature(char c) {
    return feature(c < ' ' ? "A line break or control character" : Marks.quote(String.valueOf(c)));
  }

  private static Finding feature(String shown) {
    return Finding.deny(
        Finding.Kind.ALLOWLIST,
        RULE,
        shown
            + " means something to a shell. This policy runs one listed program with plain words: no operator, substitution, expansion or redirection.");
  }
}
