package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Finding;

/**
 * Ends the judging of a call that would take too much time or memory. The call is denied, since
 * what was left unread could be anything.
 */
public final class TooLarge extends RuntimeException {
  /** A path counts once for each directory that it may start from. */
  public static final int MOST_PATHS = 50_000;

  private static final long serialVersionUID = 1;

  private final String rule;

  public TooLarge(String rule, String reason) {
    super(reason, null, false, false);
    this.rule = rule;
  }

  public static TooLarge paths() {
    return new TooLarge(
        "limit.paths",
        "The call names more paths than the limit of 50,000, or of 4 MiB together. Split it into smaller calls.");
  }

  public Finding finding() {
    return Finding.deny(Finding.Kind.LIMIT, rule, String.valueOf(getMessage()));
  }
}
