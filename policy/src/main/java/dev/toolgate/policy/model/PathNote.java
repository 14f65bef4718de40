package dev.toolgate.policy.model;

import java.util.Locale;

/** What a person should know of a path, besides its access. It has no bearing on a verdict. */
public enum PathNote {
  /** A word looks like a path, and what its program does with it is not known. */
  GUESS,
  /** The write adds to the file's end. */
  APPEND,
  /** The command is in this path's directory only if a change of directory has failed. */
  IF_CD_FAILS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
