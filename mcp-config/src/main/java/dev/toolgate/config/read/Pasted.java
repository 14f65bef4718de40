package dev.toolgate.config.read;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What pasting from a web page or a chat leaves in a file, and the eye misses. */
final class Pasted {
  private static final Pattern INVISIBLE = Pattern.compile("[\u00A0\u200B\u2060\uFEFF]");
  private static final Pattern CURLY = Pattern.compile("^[\u2018\u201C\u201E]");

  private Pasted() {}

  /** Why a rule or a path with this text would never match; null if nothing is wrong with it. */
  static @Nullable String inValue(String text) {
    Matcher invisible = INVISIBLE.matcher(text);
    if (invisible.find()) {
      return "holds the invisible character U+%04X; type it again"
          .formatted((int) text.charAt(invisible.start()));
    }
    return CURLY.matcher(text).find() ? "starts with a curly quote; use plain quotes" : null;
  }

  /** An addition to a syntax error's message, which may be empty. */
  static String hint(String file) {
    if (file.stripLeading().startsWith("```")) {
      return "; remove the lines of ``` around it";
    }
    Matcher invisible = INVISIBLE.matcher(file);
    return invisible.find()
        ? "; line "
            + file.substring(0, invisible.end()).lines().count()
            + " "
            + inValue(invisible.group())
        : "";
  }
}
