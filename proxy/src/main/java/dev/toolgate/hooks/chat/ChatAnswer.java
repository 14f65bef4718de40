package dev.toolgate.hooks.chat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A chat message read as an answer. Only the whole message counts: "yes, but wait" is talk.
 *
 * @param choice null for a code on its own, which completes an earlier answer
 */
record ChatAnswer(@Nullable Choice choice, @Nullable String code, @Nullable String reason) {
  private static final int LONGEST = 500;
  private static final int FLAGS =
      Pattern.CASE_INSENSITIVE | Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS;
  private static final Pattern AGREEMENT =
      Pattern.compile(
          "\\s*(?:(y|yes)|(always))?[\\s,:]*(?:([0-9]{3})\\s?([0-9]{3}))?[.!\\s]*", FLAGS);
  private static final Pattern REFUSAL =
      Pattern.compile("\\s*no?(?:[.!\\s]*|[\\s,.:]+(\\S.*))", FLAGS);

  /**
   * Null if the text is no answer.
   *
   * @param reply whether it replies to a request; only then may a reason follow a no
   */
  static @Nullable ChatAnswer parse(String text, boolean reply) {
    if (text.length() > LONGEST) {
      return null;
    }
    Matcher yes = AGREEMENT.matcher(text);
    if (yes.matches()) {
      Choice choice =
          yes.group(1) != null ? Choice.YES : yes.group(2) != null ? Choice.ALWAYS : null;
      String code = yes.group(3) == null ? null : yes.group(3) + yes.group(4);
      return choice == null && code == null ? null : new ChatAnswer(choice, code, null);
    }
    Matcher no = REFUSAL.matcher(text);
    if (!no.matches() || (no.group(1) != null && !reply)) {
      return null;
    }
    return new ChatAnswer(Choice.NO, null, no.group(1) == null ? null : no.group(1).strip());
  }
}
