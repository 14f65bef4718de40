package dev.toolgate.guardian.screen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.tool.TextRewriter;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Masks secrets, in time linear in the size. An approver decides on masked text, so a mask never
 * covers a space, a quote or a shell operator. Each method returns its argument if that is clean.
 */
public final class Secrets {
  /** What stands in a secret's place. */
  public static final String MASK = "[redacted]";

  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]{0,32}[mK]");

  private Secrets() {}

  public static String mask(String text) {
    return mask(text, Set.of());
  }

  /** Also masks keys, the values under secret-looking keys, and an argv's secret options. */
  public static JsonNode mask(JsonNode tree) {
    return mask(tree, Set.of());
  }

  static String mask(String text, Set<String> plainOptions) {
    return SecretScanner.mask(text, false, plainOptions);
  }

  static JsonNode mask(JsonNode tree, Set<String> plainOptions) {
    return new Masking(plainOptions).rewrite(tree);
  }

  /**
   * Masks a result's text and structured content. The agent has to work with it, so source code
   * such as {@code password=password} and example credentials are spared, and images, audio and
   * blobs are left whole.
   *
   * @param known masks the values that are known to be secret, whatever their form
   */
  public static ObjectNode redactResult(ObjectNode result, UnaryOperator<String> known) {
    return (ObjectNode) new Redaction(known).rewrite(result);
  }

  /** The text without a terminal's colour codes, which can stand in the middle of a secret. */
  public static String withoutColour(String text) {
    return text.indexOf('\033') < 0 ? text : COLOUR.matcher(text).replaceAll("");
  }

  /** Whether a variable, option or key is named as secrets are. */
  public static boolean isSecretsName(String name) {
    return SecretNames.endsAt(name, name.length());
  }

  /** Headers and variables also come as {@code {"name": "API_KEY", "value": ...}}. */
  private static boolean isNamedSecret(@Nullable JsonNode owner, String key) {
    String name = owner != null && key.equals("value") ? owner.path("name").asText() : key;
    return isSecretsName(name);
  }

  private static final class Redaction implements TextRewriter {
    private final UnaryOperator<String> known;

    /** The longest text so far and what it became, since structured content often repeats it. */
    private String longest = "";

    private String longestShown = "";

    Redaction(UnaryOperator<String> known) {
      this.known = known;
    }

    @Override
    public String value(@Nullable JsonNode owner, String key, String text) {
      if (Binary.holds(owner, key, text)) {
        return text;
      }
      if (isNamedSecret(owner, key)
          && Chars.runEnd(text, 0, text.length(), Chars.INERT) == text.length()
          && NamedValues.value(text, 0, true, true) != 0
          && !Placeholders.matches(text)) {
        String masked = known.apply(text);
        return masked.startsWith("[") && masked.indexOf(']') == masked.length() - 1 ? masked : MASK;
      }
      if (text.equals(longest)) {
        return longestShown;
      }
      String plain = withoutColour(text);
      String masked = SecretScanner.mask(known.apply(plain), true, Set.of());
      String shown = masked.equals(plain) ? text : masked;
      if (text.length() > longest.length()) {
        longest = text;
        longestShown = shown;
      }
      return shown;
    }

    @Override
    public String key(String key) {
      return known.apply(key);
    }
  }

  private static final class Masking implements TextRewriter {
    private final Set<String> plainOptions;

    /** The last word if it was an option such as {@code --password}, and the key of its list. */
    private String option = "";

    private @Nullable String optionKey;

    private final ListedCommand listed = new ListedCommand();
    private @Nullable String listKey;

    Masking(Set<String> plainOptions) {
      this.plainOptions = plainOptions;
    }

    @Override
    public void beginList(@Nullable JsonNode owner, String key) {
      listed.begin(owner == null ? "" : owner.path("command").asText());
      listKey = key;
    }

    @Override
    public String value(@Nullable JsonNode owner, String key, String given) {
      // A list's words are its items, or else its items' texts.
      String text = key.equals(listKey) || key.equals("text") ? listed.next(given) : given;
      text = plainOptions.contains(given) ? given : text;
      if (key.equals(optionKey)) {
        optionKey = null;
        // As it would be masked in a command line.
        String line = mask(option + text);
        if (line.startsWith(option) && !line.endsWith(text)) {
          return line.substring(option.length());
        }
      }
      if (text.equals("-u")
          || text.equals("--user")
          || (text.startsWith("--")
              && (isSecretsName(text) || NamedValues.endsPasswordOption(text, text.length())))) {
        option = text + " ";
        optionKey = key;
      }
      if (text.isEmpty() || !isNamedSecret(owner, key)) {
        return mask(text, plainOptions);
      }
      if (!couldRun(text)) {
        return MASK;
      }
      int word = text.startsWith("-----") ? 0 : Chars.runEnd(text, 0, text.length(), Chars.INERT);
      return (word == 0 ? "" : MASK) + mask(text.substring(word));
    }

    @Override
    public String key(String key) {
      return mask(key);
    }

    /** A careless server could paste the value into a command line. */
    private static boolean couldRun(String text) {
      return text.contains("$(")
          || text.contains("&&")
          || text.chars().anyMatch(c -> ";|`\n".indexOf(c) >= 0)
          || (text.indexOf(' ') >= 0 && text.chars().anyMatch(c -> "&<>".indexOf(c) >= 0));
    }
  }
}
