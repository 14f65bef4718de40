package dev.toolgate.gate.call;

import java.util.function.Supplier;

/**
 * Keeps a call from going unanswered when work on it overflows the stack, or needs a class that
 * cannot be loaded.
 */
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
    } catch (LinkageError e) {
      throw new IllegalStateException("a part of Toolgate cannot be loaded", e);
    }
  }
}
