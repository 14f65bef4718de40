package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Finding;

/**
 * Ends the judging of a call that would take too much time or memory. The call is denied, since
 * what was left unread could be anything.
 */
public final class TooLarge extends RuntimeException {
  /** A path counts once for each directory that it may start from. */
  public static final int MOST_PATHS = 50_000;

  static final int MOST_PATH_CHARACTERS = 4 << 20;

  public static final int LONGEST_COMMAND = 256 << 10;
  public static final int MOST_COMMANDS = 25_000;

  /** A word counts again in each wrapper or shell that passes it on. */
  public static final int MOST_WORDS = 250_000;

  /** A command counts once for each directory in which the server may start it. */
  public static final int MOST_COMMAND_CHARACTERS = 1 << 20;

  private static final long serialVersionUID = 1;

  private final String rule;

  private TooLarge(String rule, String reason) {
    super(reason, null, false, false);
    this.rule = rule;
  }

  public static TooLarge paths() {
    return new TooLarge(
        "limit.paths",
        "The call names more paths than the limit of 50,000, or of 4 MiB together. Split it into smaller calls.");
  }

  public static TooLarge command() {
    return new TooLarge(
        "limit.command",
        "The command or its input is longer than the limit of 256 KiB. Put its text in a file, or split it.");
  }

  public static TooLarge commands() {
    return new TooLarge(
        "limit.commands",
        "The call's commands are past the limit of 25,000 commands, 250,000 words or 1 MiB. Split it into smaller calls.");
  }

  public static TooLarge nesting(int deepest) {
    return new TooLarge(
        "limit.nesting",
        "The command is nested deeper than the limit of " + deepest + ". Split it.");
  }

  public Finding finding() {
    return Finding.deny(Finding.Kind.LIMIT, rule, String.valueOf(getMessage()));
  }
}
