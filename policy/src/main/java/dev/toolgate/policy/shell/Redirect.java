package dev.toolgate.policy.shell;

/**
 * A redirection. A here-document's body is read after the line that names it, so it is set late.
 */
public final class Redirect {
  /** What the target is. */
  public enum Kind {
    READ,
    WRITE,
    /** A descriptor, or else a file that is written. */
    DUPLICATE_OUTPUT,
    DUPLICATE_INPUT,
    /** The input itself: a here-document or a here-string. */
    TEXT
  }

  private final Kind kind;
  private final boolean standardInput;
  private boolean appends;
  Word target;

  Redirect(Kind kind, boolean standardInput, Word target) {
    this.kind = kind;
    this.standardInput = standardInput;
    this.target = target;
  }

  Redirect appending(boolean atTheEnd) {
    appends = atTheEnd;
    return this;
  }

  /** Whether a write adds to the file's end. */
  public boolean appends() {
    return appends;
  }

  public Kind kind() {
    return kind;
  }

  public boolean standardInput() {
    return standardInput;
  }

  public Word target() {
    return target;
  }
}
