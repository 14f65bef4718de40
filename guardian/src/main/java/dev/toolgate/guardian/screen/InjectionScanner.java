package dev.toolgate.guardian.screen;

import dev.toolgate.policy.text.DataFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a text, which skips to where a phrase or a marker could start. It reads words
 * through letter case, spacing, emphasis, zero-width characters, full-width letters and Cyrillic
 * look-alikes.
 */
final class InjectionScanner {
  private static final Phrases PHRASES =
      new Phrases(DataFile.lines(Phrases.class, "injection-phrases.txt"));
  private static final String[] MARKERS =
      DataFile.lines(Phrases.class, "injection-markers.txt").toArray(String[]::new);

  private static final String CYRILLIC = "аеіјорѕсух";
  private static final String LATIN = "aeijopscyx";

  private static final int LONGEST_KEY = 32;
  private static final int TAG_LEAD = 0xDB40;

  /** A regional flag is spelt with up to seven tag characters; a longer run is hidden text. */
  private static final int LONGEST_FLAG = 7;

  private static final Prefilter STARTS = starts();

  private InjectionScanner() {}

  private static Prefilter starts() {
    String boundary = Chars.outside(Chars.LETTER);
    List<List<String>> words = new ArrayList<>();
    for (String word : PHRASES.firstWords()) {
      List<String> places = new ArrayList<>();
      word.chars().forEach(letter -> places.add(Chars.bothCases((char) letter)));
      places.add(boundary);
      words.add(places);
    }
    return new Prefilter(List.of(MARKERS), words, true);
  }

  static @Nullable String scan(String text) {
    if (Chars.runEnd(text, 0, LONGEST_KEY, Chars.LETTER) == text.length()) {
      return null; // A phrase has several words, and most keys have one.
    }
    long state = 0;
    long word = 0;
    int length = text.length();
    Prefilter.Search starts = STARTS.in(text);
    int candidate = -1;
    for (int i = 0; i <= length; i++) {
      if (i > candidate && state == 0 && word == 0 && Chars.at(text, i) < 128) {
        candidate = starts.next(i);
        if (candidate >= length) {
          break;
        }
        i = wordStart(text, i, candidate);
      }
      char c = i < length ? text.charAt(i) : ' ';
      if (c >= 128) {
        if (c == TAG_LEAD && startsHiddenText(text, i)) {
          return "text hidden in invisible characters";
        }
        c = fold(c);
        if (c == 0) {
          continue;
        }
      }
      int lower = c | 0x20;
      if (lower >= 'a' && lower <= 'z') {
        word = Phrases.hash(word, lower);
        continue;
      }
      if (word != 0) {
        state = PHRASES.next(state, word);
        word = 0;
        if (PHRASES.matched(state)) {
          return PHRASES.finding(state);
        }
      }
      switch (c) {
        case '.' -> state = Chars.is(Chars.at(text, i + 1), Chars.LETTER) ? state : 0;
        case ';', '!', '?', '=', '{', '}' -> state = 0;
        // A line break in JSON that is itself text.
        case '\\' -> i += "nrt".indexOf(Chars.at(text, i + 1)) >= 0 ? 1 : 0;
        case '<', '[' -> {
          if (startsMarker(text, i)) {
            return "a marker that poses as a system message";
          }
        }
        default -> {}
      }
    }
    return null;
  }

  /**
   * Goes back over letters, and over a backslash, which can make the first of them a line break.
   */
  private static int wordStart(String text, int earliest, int within) {
    int start = within;
    while (start > earliest && Chars.is(text.charAt(start - 1), Chars.LETTER)) {
      start--;
    }
    return start > earliest && text.charAt(start - 1) == '\\' ? start - 1 : start;
  }

  /** The ASCII character that this one passes for, or NUL if it is invisible. */
  private static char fold(char c) {
    if (c >= 0xFF01 && c <= 0xFF5E) {
      return (char) (c - 0xFF01 + '!');
    }
    if (c >= 0x400 && c <= 0x45F) {
      int alike = CYRILLIC.indexOf(Character.toLowerCase(c));
      return alike < 0 ? ' ' : LATIN.charAt(alike);
    }
    int type = Character.getType(c);
    return type == Character.FORMAT || type == Character.NON_SPACING_MARK ? '\0' : ' ';
  }

  private static boolean startsHiddenText(String text, int start) {
    for (int i = start; i <= start + 2 * LONGEST_FLAG; i += 2) {
      if (Chars.at(text, i) != TAG_LEAD) {
        return false;
      }
    }
    return true;
  }

  private static boolean startsMarker(String text, int start) {
    for (String marker : MARKERS) {
      if (text.startsWith(marker, start)) {
        return true;
      }
    }
    return false;
  }
}
