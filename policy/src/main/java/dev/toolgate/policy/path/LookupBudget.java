package dev.toolgate.policy.path;

/** How much one call may look up on the disk. Past that, the call cannot be worked out. */
final class LookupBudget {
  private int entries = 100_000;
  private int matches = 2_000;
  private boolean exceeded;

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
