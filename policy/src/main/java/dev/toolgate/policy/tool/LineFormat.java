package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A listing with an entry a line. Every group of the {@code entries} patterns is a name. Lines that
 * match {@code totals} would count what was removed, so they go with it, and {@code empty} is what
 * the server says when it finds nothing. With {@code until}, an entry owns the lines that follow
 * it, up to the next entry or a line that matches. With {@code "quoted": true}, lines may be
 * coloured and names quoted, as {@link PrintedNames} describes.
 */
final class LineFormat implements ListingFilter.Format {
  private final List<Pattern> entries = new ArrayList<>();
  private final Pattern separator;
  private final Pattern totals;
  private final Pattern until;
  private final String empty;
  private final boolean quoted;

  LineFormat(JsonNode data) {
    data.required("entries").forEach(entry -> entries.add(compile(entry.asText())));
    separator = compile(data.path("separator").asText("\n"));
    totals = compile(data.path("totals").asText("(?!)"));
    until = compile(data.path("until").asText(".*"));
    empty = data.path("empty").asText();
    quoted = data.path("quoted").asBoolean();
  }

  private static Pattern compile(String pattern) {
    return Pattern.compile(pattern, Pattern.DOTALL);
  }

  @Override
  public String filter(String text, Predicate<String> hidden) {
    List<String> kept = new ArrayList<>();
    boolean removed = false;
    boolean skipping = false;
    for (String line : separator.split(text, -1)) {
      List<String> names = names(quoted ? PrintedNames.plain(line) : line);
      skipping =
          names.isEmpty()
              ? skipping && !until.matcher(line).matches()
              : names.stream().anyMatch(hidden);
      removed |= skipping;
      if (!skipping) {
        kept.add(line);
      }
    }
    if (!removed) {
      return text;
    }
    kept.removeIf(line -> totals.matcher(line).matches());
    return kept.isEmpty() ? empty : String.join("\n", kept);
  }

  private List<String> names(String line) {
    List<String> names = new ArrayList<>(1);
    for (Pattern entry : entries) {
      Matcher matcher = entry.matcher(line);
      int groups = matcher.matches() ? matcher.groupCount() : 0;
      for (int group = 1; group <= groups; group++) {
        if (matcher.group(group) != null) {
          names.add(matcher.group(group));
        }
      }
    }
    return names;
  }
}
