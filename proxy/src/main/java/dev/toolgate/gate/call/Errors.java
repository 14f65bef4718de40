package dev.toolgate.gate.call;

import java.util.function.Supplier;

/** Keeps a call from going unanswered when work on it overflows the stack. */
public final class Errors {
  private Errors() {}

  /**
   * Reactor throws such errors past its subscribers, so they become exceptions, which it passes on.
   */
  public static <T> T asExceptions(Supplier<T> work) {
    try {
      return work.get();
    } catch (StackOverflowError e) {
      throw new IllegalStateException("the message is too deep to examine", e);
    }
  }
}
