package dev.toolgate.policy.model;

import java.util.Locale;

/** What a word of a command means. */
public enum WordRole {
  PROGRAM,
  ASSIGNMENT,
  OPTION,
  READ,
  WRITE,
  DELETE,
  /** It looks like a path, and what the program does with it is not known. */
  NAMED,
  /** A directory that the program works in. */
  CWD,
  URL,
  /** Text that is run as a further command. */
  COMMAND,
  DATA;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
