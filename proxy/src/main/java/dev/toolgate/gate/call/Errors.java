package dev.toolgate.gate.call;

import dev.toolgate.store.StoreException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what goes wrong while a call is checked into something that can be answered. */
public final class Errors {
  private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

  private Errors() {}

  /**
   * Reactor throws a stack overflow or a missing class past its subscribers, which would leave the
   * call unanswered. So they become exceptions, which it passes on.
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

  /**
   * The refusal for a failed database or a lack of memory. Any other error is logged as a fault.
   */
  public static Optional<Refusal> refusal(Throwable error) {
    if (error instanceof NoRoom) {
      return Optional.of(Refusal.unavailable(String.valueOf(error.getMessage())));
    }
    if (error instanceof JdbiException || error instanceof StoreException) {
      LOG.debug("A call was refused because the database failed", error);
      return Optional.of(Refusal.unrecordable());
    }
    LOG.error("A check failed unexpectedly", error);
    return Optional.empty();
  }
}
