package dev.toolgate.guardian.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.policy.text.DataFile;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells the credentials of examples, tests and templates from real ones. */
public final class Placeholders {
  private static final int LONGEST = 96;

  /** The longest word goes first and is never given back, so a match takes linear time. */
  private static final Pattern WORDS =
      Pattern.compile(
          DataFile.lines(Placeholders.class, "placeholder-words.txt").stream()
              .flatMap(line -> Stream.of(line.split(" ")))
              .sorted(Comparator.comparing(String::length).reversed())
              .collect(
                  Collectors.joining("|", "(?i)(?:[-_.*:\"{} ]|", ")++(?:\\d|123(?:45?6?)?)?")));

  private static final List<String> NOBODY = List.of("user", "username", "anonymous");
  private static final Pattern FEW_LETTERS = Pattern.compile("([a-z]|%2F){1,7}");

  private Placeholders() {}

  /** Whether it only says what belongs there, as {@code your-api-key} and {@code secret123} do. */
  public static boolean matches(String value) {
    return value.length() <= LONGEST && WORDS.matcher(value).matches();
  }

  /** Whether what a scanner found at this span is an example. */
  static boolean at(String text, long span) {
    int start = Spans.start(span);
    int end = Spans.end(span);
    if (end - start > 4 * LONGEST) {
      return false;
    }
    String value = text.substring(start, end);
    if (Chars.at(text, start - 1) == ':' && Chars.at(text, end) == '@') {
      int name = start - 1;
      while (Chars.is(Chars.at(text, name - 1), Chars.ALNUM | Chars.DASH | Chars.DOT)) {
        name--;
      }
      String user = text.substring(name, start - 1);
      // With no user, a second colon makes it a method and a name, as in a CVS root.
      if (value.length() < 4
          || (NOBODY.contains(user) && FEW_LETTERS.matcher(value).matches())
          || (user.isEmpty() && value.matches("[a-z]+:[a-z]+"))) {
        return true;
      }
    }
    return matches(value) || claimsNothing(value);
  }

  /** A JSON Web Token whose claims are themselves a placeholder. */
  private static boolean claimsNothing(String token) {
    String[] parts = token.split("\\.", -1);
    return token.startsWith("eyJ")
        && parts.length == 3
        && parts[1].matches("[\\w-]+")
        && parts[1].length() % 4 != 1
        && matches(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8));
  }
}
