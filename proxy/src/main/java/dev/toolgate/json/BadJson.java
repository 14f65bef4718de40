package dev.toolgate.json;

/** Text that is not acceptable JSON. The message says why, and quotes no value. */
public final class BadJson extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean syntax;

  BadJson(String message, boolean syntax) {
    super(message, null, false, false);
    this.syntax = syntax;
  }

  /** True if the text is not JSON at all; false if it is JSON that breaks a rule or a limit. */
  public boolean syntax() {
    return syntax;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
