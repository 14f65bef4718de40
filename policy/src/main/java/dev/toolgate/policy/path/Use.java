package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Access;

/** What is done to a path. */
public enum Use {
  /** Only its existence or metadata is learnt. */
  PROBE,
  /** It is run as a program, which is not reading it. */
  RUN,
  READ,
  WRITE,
  DELETE;

  public boolean changes() {
    return this == WRITE || this == DELETE;
  }

  Access access() {
    return this == DELETE ? Access.DELETE : this == WRITE ? Access.WRITE : Access.READ;
  }
}
