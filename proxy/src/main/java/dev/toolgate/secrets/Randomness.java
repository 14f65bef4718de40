package dev.toolgate.secrets;

/**
 * Tells a generated value from one that is made of words and numbers, such as {@code us-east-1}.
 */
final class Randomness {
  private static final int SHORTEST = 8;

  private Randomness() {}

  static boolean looksRandom(String value) {
    if (value.length() < SHORTEST) {
      return false;
    }
    int switches = 0;
    for (int start = 0, end = 0; start < value.length(); start = ++end) {
      while (end < value.length() && isLetterOrDigit(value.charAt(end))) {
        end++;
      }
      int here = switches(value, start, end);
      switches += here;
      if (here >= (end - start >= SHORTEST ? 3 : 4) || isNoWord(value, start, end, here)) {
        return true;
      }
    }
    return switches >= 6 || looksEncoded(value);
  }

  /**
   * Base64 of random bytes, whose signs may cut it into short runs, or make it look like a path.
   */
  static boolean looksEncoded(String value) {
    int capitals = 0;
    int changes = 0;
    for (int i = 1; i < value.length(); i++) {
      char c = value.charAt(i);
      char before = value.charAt(i - 1);
      if (!isLetterOrDigit(c) && "+/=_-".indexOf(c) < 0) {
        return false;
      }
      capitals += Character.isUpperCase(c) || Character.isDigit(c) ? 1 : 0;
      boolean hump = Character.isUpperCase(c) && Character.isLowerCase(before);
      changes +=
          hump
                  || (isLetterOrDigit(before)
                      && isLetterOrDigit(c)
                      && switches(value, i - 1, i + 1) > 0)
              ? 1
              : 0;
    }
    boolean padded = value.endsWith("=") && value.length() % 4 == 0 && changes > 0;
    return value.length() >= 20 && (padded || (changes >= 3 && capitals * 3 >= value.length()));
  }

  /** How often a run goes from letters to digits, or back. */
  private static int switches(String value, int start, int end) {
    int count = 0;
    for (int i = start + 1; i < end; i++) {
      count += Character.isDigit(value.charAt(i)) == Character.isDigit(value.charAt(i - 1)) ? 0 : 1;
    }
    return count;
  }

  /** A run whose case changes too often, that cannot be pronounced, or that is too long. */
  private static boolean isNoWord(String value, int start, int end, int switches) {
    int humps = 0;
    int consonants = 0;
    int mostConsonants = 0;
    int letters = 0;
    for (int i = start; i < end; i++) {
      char c = value.charAt(i);
      boolean hump =
          i > start && Character.isUpperCase(c) && Character.isLowerCase(value.charAt(i - 1));
      humps += hump ? 1 : 0;
      letters += Character.isLetter(c) ? 1 : 0;
      boolean consonant = Character.isLetter(c) && "aeiouy".indexOf(c | 0x20) < 0;
      consonants = consonant ? (hump ? 1 : consonants + 1) : 0;
      mostConsonants = Math.max(mostConsonants, consonants);
    }
    int length = end - start;
    return (length >= 10 && (humps + switches) * 4 >= length && humps >= 2)
        || (length >= 12 && mostConsonants >= 7)
        || (length >= 20 && letters > 0 && (humps == 0 || switches > 0 || mostConsonants >= 6));
  }

  private static boolean isLetterOrDigit(char c) {
    return c < 128 && Character.isLetterOrDigit(c);
  }
}
