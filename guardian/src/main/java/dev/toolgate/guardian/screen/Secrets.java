package dev.toolgate.guardian.screen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.tool.TextRewriter;
import org.jspecify.annotations.Nullable;

/**
 * Masks secrets, in time linear in the size. An approver decides on masked text, so a mask never
 * covers a space, a quote or a shell operator. Each method returns its argument if that is clean.
 */
public final class Secrets {
  private static final TextRewriter REDACTION =
      (owner, key, text) -> {
        if (Binary.holds(owner, key, text)) {
          return text;
        }
        boolean named =
            isNamedSecret(owner, key)
                && Chars.runEnd(text, 0, text.length(), Chars.INERT) == text.length()
                && NamedValues.value(text, 0, true, true) != 0;
        return named ? Spans.MASK : SecretScanner.mask(text, true);
      };

  private Secrets() {}

  public static String mask(String text) {
    return SecretScanner.mask(text, false);
  }

  /** Also masks keys, the values under secret-looking keys, and an argv's secret options. */
  public static JsonNode mask(JsonNode tree) {
    return new Masking().rewrite(tree);
  }

  /**
   * Masks a result's text and structured content. The agent has to work with it, so source code
   * such as {@code password=password} is spared, and images, audio and blobs are left whole.
   */
  public static ObjectNode redactResult(ObjectNode result) {
    return (ObjectNode) REDACTION.rewrite(result);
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

  private static final class Masking implements TextRewriter {
    /** The last word if it was an option such as {@code --password}, and the key of its list. */
    private String option = "";

    private @Nullable String optionKey;

    private final ListedCommand listed = new ListedCommand();
    private @Nullable String listKey;

    @Override
    public void beginList(@Nullable JsonNode owner, String key) {
      listed.begin(owner == null ? "" : owner.path("command").asText());
      listKey = key;
    }

    @Override
    public String value(@Nullable JsonNode owner, String key, String given) {
      // A list's words are its items, or else its items' texts.
      String text = key.equals(listKey) || key.equals("text") ? listed.next(given) : given;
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
        return mask(text);
      }
      if (!couldRun(text)) {
        return Spans.MASK;
      }
      int word = text.startsWith("-----") ? 0 : Chars.runEnd(text, 0, text.length(), Chars.INERT);
      return (word == 0 ? "" : Spans.MASK) + mask(text.substring(word));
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
