package dev.toolgate.secrets;

import static dev.toolgate.secrets.Randomness.looksRandom;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.guardian.screen.Placeholders;
import dev.toolgate.guardian.screen.Secret;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.policy.text.DataFile;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says which of the values in a protected place are secret, by their names and their looks. */
public final class SecretValues {
  private static final Set<String> ORDINARY =
      DataFile.lines(SecretValues.class, "ordinary-values.txt").stream()
          .flatMap(line -> Stream.of(line.split(" ")))
          .collect(Collectors.toSet());

  private static final Pattern PASSWORD_NAME =
      Pattern.compile("(?i)(pass(word|wd|phrase)?|pwd?|secret|salt|pepper|mnemonic)s?[_-]?\\d*$");
  private static final Pattern SECRET_IN_NAME =
      Pattern.compile("(?i)passw|secret|token|api.?key|(^|[_.-])(key|pin|pat)$");
  private static final Pattern PUBLIC_NAME =
      Pattern.compile("(^|[a-z]_)(id|arn)$|(?i:(^|_)(commit|sha|revision|version|host|region)$)");

  /** A reference, a template's blank, a small number, a colour, a host or a line of code. */
  private static final Pattern NO_VALUE =
      Pattern.compile(
          "\\$[A-Z_]+|.*(\\$\\{|\\$\\(|\\{\\{).*|<.*>|(?i:your[ _-].*)|\\d{1,3}|#\\p{XDigit}{6,8}"
              + "|(localhost|[\\d.]+):\\d+|[A-Za-z_]+\\.[A-Za-z_.]+;?|[A-Za-z_.]+(;|\\(.*\\);?)");

  private static final Pattern PATH =
      Pattern.compile(
          "(~|\\.\\.?|[A-Za-z]:)[/\\\\].*|/[a-z.][a-z_.-]*(/.*)?|/[A-Z][a-z]+/.*|[\\w./-]+/[\\w-]+\\.[a-z]{2,4}");
  private static final Pattern URL = Pattern.compile("(?<![\\w+])[\\w+]++://([^\\s\"'<>]++)");
  private static final Pattern WORD = Pattern.compile("[\\w+/~-]{12,}+={0,2}");
  private static final Pattern URL_PART = Pattern.compile("[\\w-]{16,}+");
  private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token) +");
  private static final Pattern WITH_SIGN =
      Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])[^=]*[!#$%^&*][^=]*");
  private static final Pattern LETTERS_AND_DIGITS = Pattern.compile("(?=.*\\d)(?=.*[A-Za-z]).*");

  private SecretValues() {}

  /** The secrets in a variable or a header that a server is given. */
  public static void inSetting(String name, String value, Consumer<Secret> found) {
    new SecretLines("", found).read(name + "=" + value);
    inValue(name, name + "=", value, found);
  }

  static boolean isSecretsName(String name) {
    return Secrets.isSecretsName(name) || PASSWORD_NAME.matcher(name).find();
  }

  /**
   * Takes a named value, and returns whether that settles it, so that its words need no look.
   *
   * @param lead the text from the name up to the value
   */
  static boolean inValue(String name, String lead, String written, Consumer<Secret> found) {
    String value = SCHEME.matcher(written).replaceFirst("");
    boolean named =
        isSecretsName(name)
            || (value.length() >= 6
                && SECRET_IN_NAME.matcher(name).find()
                && LETTERS_AND_DIGITS.matcher(value).matches());
    if (value.isBlank() || value.contains("://") || value.startsWith("-----")) {
      return false;
    }
    if (ORDINARY.contains(value.toLowerCase(Locale.ROOT))
        || (NO_VALUE.matcher(value).matches() && !(named && looksRandom(value)))) {
      return value.startsWith("#");
    }
    if (named ? isPath(value) && !isPassword(name, value) : isPath(value) || isPublic(name)) {
      return value.indexOf(' ') < 0;
    }
    if (named) {
      String before = lead + written.substring(0, written.length() - value.length());
      found.accept(standsOut(name, value) ? Secret.of(value) : new Secret(before, value));
    } else if (value.length() >= 8
        && value.indexOf(' ') < 0
        && (looksRandom(value) || WITH_SIGN.matcher(value).matches())) {
      found.accept(Secret.of(value));
    }
    return false;
  }

  private static boolean isPath(String value) {
    return PATH.matcher(value).matches() && !Randomness.looksEncoded(value);
  }

  private static boolean isPassword(String name, String value) {
    return name.toLowerCase(Locale.ROOT).matches(".*pass(word)?") && looksRandom(value);
  }

  private static boolean isPublic(String name) {
    return PUBLIC_NAME.matcher(name).find();
  }

  /** Whether the value is unlike ordinary text, so that it can be masked with no name beside it. */
  private static boolean standsOut(String name, String value) {
    if (Placeholders.matches(value) && value.length() < 16) {
      return false;
    }
    return value.length() >= 12
        || (value.length() >= 8 && PASSWORD_NAME.matcher(name).find())
        || (value.length() >= 6 && LETTERS_AND_DIGITS.matcher(value).matches());
  }

  /** The passwords and tokens in a text's URLs, and its other words that look random. */
  static void inText(String text, Consumer<Secret> found) {
    String rest =
        URL.matcher(text)
            .replaceAll(
                url -> {
                  inUrl(url.group(1), found);
                  return " ";
                });
    WORD.matcher(rest)
        .results()
        .map(MatchResult::group)
        .filter(word -> looksRandom(word) && !isPath(word))
        .forEach(word -> found.accept(Secret.of(word)));
  }

  private static void inUrl(String afterScheme, Consumer<Secret> found) {
    int query = afterScheme.indexOf('?', Math.max(0, afterScheme.indexOf('/')));
    int sign = afterScheme.lastIndexOf('@', query < 0 ? afterScheme.length() : query);
    int colon = afterScheme.indexOf(':');
    String user = afterScheme.substring(0, Math.max(0, colon >= 0 && colon < sign ? colon : sign));
    boolean hasUser = sign > 0 && user.indexOf('/') < 0;
    if (hasUser && colon == user.length()) {
      String password = afterScheme.substring(colon + 1, sign);
      if (password.equals(user)) {
        inValue("auth", user + ":", password, found);
      } else if (!password.matches("\\d+/.*")) {
        inValue("password", user + ":", password, found);
        inValue("password", user + ":", decoded(password), found);
      }
    }
    int path = afterScheme.indexOf('/', hasUser ? sign : 0);
    URL_PART
        .matcher((hasUser ? user : "") + (path < 0 ? "" : afterScheme.substring(path)))
        .results()
        .map(MatchResult::group)
        .filter(Randomness::looksRandom)
        .forEach(part -> found.accept(Secret.of(part)));
  }

  private static String decoded(String password) {
    try {
      return URLDecoder.decode(password.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return password;
    }
  }
}
