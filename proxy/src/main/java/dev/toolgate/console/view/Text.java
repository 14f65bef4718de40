package dev.toolgate.console.view;

import dev.toolgate.origin.Urls;
import dev.toolgate.text.Visible;
import gg.jte.Content;
import gg.jte.TemplateOutput;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text from outside, as pages show it. */
public final class Text {
  private static final Pattern GAP = Pattern.compile("\\n[ \\t\\n]*+");
  private static final int MOST_BLANK_LINES = 3;

  private Text() {}

  /**
   * Escaped, with each invisible character written out and marked. Line feeds and tabs stay, but a
   * long run of blank lines is counted, since what follows it would seem not to be there.
   */
  public static Content of(String text) {
    return output -> {
      int start = 0;
      for (Matcher gap = GAP.matcher(text); gap.find(); ) {
        long blank = gap.group().chars().filter(c -> c == '\n').count() - 1;
        if (blank > MOST_BLANK_LINES) {
          write(text.substring(start, gap.start()), true, output);
          output.writeContent("\n<mark>‹" + count(blank, "blank line") + "›</mark>");
          start = text.lastIndexOf('\n', gap.end() - 1);
        }
      }
      write(text.substring(start), true, output);
    };
  }

  /** As {@link #of}, with line feeds and tabs marked too. */
  public static Content line(String text) {
    return output -> write(text, false, output);
  }

  /** As {@link #line}, for Toolgate's own sentences, which quote words in backticks. */
  public static Content prose(String text) {
    return output -> {
      String[] pieces = text.split("`", -1);
      if (pieces.length % 2 == 0) {
        write(text, false, output);
        return;
      }
      for (int i = 0; i < pieces.length; i++) {
        output.writeContent(i == 0 ? "" : i % 2 == 1 ? "<code>" : "</code>");
        write(pieces[i], false, output);
      }
    };
  }

  /** As one segment of a path, or a query's value. */
  public static String inUrl(String text) {
    return Urls.encode(text);
  }

  /** Names as one line, where null means all. */
  public static String listed(@Nullable List<String> names) {
    return names == null ? "all" : names.isEmpty() ? "none" : String.join(", ", names);
  }

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  private static void write(String text, boolean keepLayout, TemplateOutput output) {
    int start = 0;
    int at = 0;
    while (at < text.length()) {
      int end = at;
      while (end < text.length() && Visible.isEscaped(text.codePointAt(end), keepLayout)) {
        end += Character.charCount(text.codePointAt(end));
      }
      if (end == at) {
        at += Character.charCount(text.codePointAt(at));
        continue;
      }
      output.writeUserContent(text.substring(start, at));
      output.writeContent("<mark>");
      output.writeUserContent(Visible.line(text.substring(at, end)));
      output.writeContent("</mark>");
      start = end;
      at = end;
    }
    output.writeUserContent(text.substring(start));
  }
}
