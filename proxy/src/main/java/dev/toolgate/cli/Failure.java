package dev.toolgate.cli;

/** Ends a command with one line on standard error: exit code 2 for a wrong call, 1 for the rest. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitCode;

  public Failure(int exitCode, String message) {
    super(message, null, false, false);
    this.exitCode = exitCode;
  }

  int exitCode() {
    return exitCode;
  }
}
