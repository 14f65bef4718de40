package dev.toolgate.protocol;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The client's side of one request in flight. Any thread may call it. */
public interface Downstream {
  /** The capabilities that the client declared. */
  ObjectNode capabilities();

  /** The least severe log level that the client wants, or null if it wants no log messages. */
  @Nullable String logLevel();

  /** Sends a notification that belongs to this request, such as its progress. */
  void notify(String method, ObjectNode params);

  /**
   * Puts a server's request to the client. A client that cannot answer gives a failure reply.
   * Cancelling the subscription withdraws the question.
   */
  Mono<Reply> ask(String method, ObjectNode params);

  /**
   * What takes the id of a page that the client was asked to open, if the server reports it
   * completed after this request has ended. It must not keep the request in memory.
   */
  default Consumer<String> pageListener() {
    return id -> {};
  }

  /** Whether the client has cancelled the request or gone, so that it must not be forwarded. */
  boolean cancelled();

  /** Runs the action when the client cancels, or now if it already has. */
  void onCancel(Runnable action);

  /** Where to go on with the request after a wait: the event loop that it arrived on. */
  Executor executor();

  /** The bytes of memory that the request takes. */
  default long cost() {
    return 0;
  }

  /**
   * Charges an answer's memory to the client until it has been written. It gives false if the
   * client's connection has too much unread.
   */
  default boolean keep(long bytes) {
    return true;
  }

  /** The same for what judging the call has left in memory, until the request ends. */
  default boolean keepJudged(long bytes) {
    return true;
  }

  /** Keeps the request charged past its end, until the returned action runs. */
  default Runnable hold() {
    return () -> {};
  }
}
