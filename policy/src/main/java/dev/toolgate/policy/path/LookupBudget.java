package dev.toolgate.policy.path;

/** How many paths one call may name, and how much it may look up on the disk. */
final class LookupBudget {
  private int entries = 100_000;
  private int matches = 2_000;
  private int paths = TooLarge.MOST_PATHS;
  private int characters = TooLarge.MOST_PATH_CHARACTERS;
  private boolean exceeded;

  /** Pays for judging a path, and throws if the call has too many. */
  void judge(Touch touch) {
    characters -=
        touch.text().length() + (touch.text().startsWith("/") ? 0 : touch.base().length());
    if (--paths < 0 || characters < 0) {
      throw TooLarge.paths();
    }
  }

  /** Pays for reading a directory, and for comparing its names with a glob. */
  boolean list(int names) {
    entries -= 50 + names;
    return require(entries >= 0);
  }

  /** Pays for following a file that a glob matched. */
  boolean match() {
    return require(--matches >= 0);
  }

  /** Notes whether something is within a limit, and returns that. */
  boolean require(boolean withinLimit) {
    exceeded |= !withinLimit;
    return withinLimit;
  }

  boolean exceeded() {
    return exceeded;
  }
}
