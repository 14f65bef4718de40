package dev.toolgate.upstream.link;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.BadJson;
import dev.toolgate.json.Json;
import dev.toolgate.limits.Headroom;
import dev.toolgate.limits.Limits;
import dev.toolgate.upstream.Outcome;
import java.io.ByteArrayInputStream;
import java.io.SequenceInputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Turns one stream's bytes into messages for an {@link Inbox}, in order. Small messages are parsed
 * where they arrive, and large ones within the shared budget on another thread. One thread at a
 * time feeds it, and waits for {@link #backlog} before it reads on.
 */
public final class MessageReader {
  private static final int SMALL = 128 << 10;
  private static final int ENVELOPE = 128;
  private static final CompletableFuture<Void> IDLE = completedFuture(null);
  private static final Outcome OVER_LIMIT =
      new Outcome.TooLarge(
          "the result is larger than the limit of " + (Limits.RESULT_BYTES >> 20) + " MiB");
  private static final Outcome NO_ROOM =
      new Outcome.TooLarge("the result needs more memory than the gateway has free");

  private final Inbox inbox;
  private final @Nullable OutgoingMessage cause;
  private final ByteBudget budget;
  private CompletableFuture<Void> tail = IDLE;
  private @Nullable Partial partial;

  /** The cause is the request whose own stream this is, if any. */
  public MessageReader(Inbox inbox, @Nullable OutgoingMessage cause, ByteBudget budget) {
    this.inbox = inbox;
    this.cause = cause;
    this.budget = budget;
  }

  /** Adds to the current message. */
  public void append(byte[] bytes, int offset, int length) {
    if (length > 0) {
      if (partial == null) {
        partial = new Partial();
      }
      partial.add(bytes, offset, length);
    }
  }

  /** Adds the last bytes of the current message. */
  public void finish(byte[] bytes, int offset, int length) {
    if (partial != null || length > SMALL || !tail.isDone()) {
      append(bytes, offset, length);
      finish();
    } else if (opensJson(bytes, offset, length)) {
      try {
        inbox.received(Json.read(bytes, offset, length), cause);
      } catch (BadJson e) {
        MessageScanner scanner = new MessageScanner();
        scanner.feed(bytes, offset, length);
        broken(scanner, e);
      }
    }
  }

  /** Ends the current message. */
  public void finish() {
    Partial message = partial;
    partial = null;
    if (message == null) {
      return;
    }
    if (message.size <= SMALL) {
      then(message::parse);
    } else {
      Executor lane = ParserThreads.lane(message.scanner.heapNeeded());
      tail = tail.whenCompleteAsync((unused, error) -> message.parseLarge(), lane);
    }
  }

  /** Forgets the current message. */
  public void discard() {
    if (partial != null) {
      partial.drop();
      partial = null;
    }
  }

  /** Runs the action once every finished message has been delivered. */
  public void then(Runnable action) {
    tail = tail.whenComplete((unused, error) -> action.run());
  }

  /**
   * Completes when the caller may feed more bytes. It fails if delivering a message has failed. The
   * call itself asks the budget for room.
   */
  public Mono<Void> backlog() {
    CompletableFuture<Void> room = awaitRoom();
    return room.isDone() && !room.isCompletedExceptionally()
        ? Mono.empty()
        : Mono.fromFuture(room, true);
  }

  private CompletableFuture<Void> awaitRoom() {
    Partial message = partial;
    if (message == null || message.size <= SMALL || message.refusal != null) {
      return tail;
    }
    return tail.thenCompose(unused -> message.share.grow(message.size))
        .thenAccept(
            granted -> {
              if (!granted) {
                message.refuse(NO_ROOM);
              }
            });
  }

  private static boolean opensJson(byte[] bytes, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] > ' ') { // Bytes of a byte order mark are negative.
        return bytes[i] == '{' || bytes[i] == '[';
      }
    }
    return false;
  }

  private void broken(MessageScanner scanner, BadJson why) {
    if (scanner.answers() != 0) {
      inbox.unreadable(
          scanner.answers(),
          why.syntax()
              ? new Outcome.Unknown("the server's answer is not valid JSON")
              : new Outcome.TooLarge("the result's " + why.getMessage()));
    }
  }

  /** A message that has come in several pieces. */
  private final class Partial {
    private final Deque<byte[]> pieces = new ArrayDeque<>();
    private final MessageScanner scanner = new MessageScanner();
    private final ByteBudget.Share share = budget.share();
    private long size;
    private @Nullable Outcome refusal;

    void add(byte[] bytes, int offset, int length) {
      scanner.feed(bytes, offset, length);
      size += length;
      if (refusal != null || size > Limits.RESULT_BYTES + ENVELOPE) {
        refuse(requireNonNullElse(refusal, OVER_LIMIT));
      } else if (!pieces.isEmpty() && pieces.getLast().length + length <= 1024) {
        // A server that drips its answer would otherwise cost an array for each byte.
        byte[] last = pieces.removeLast();
        byte[] joined = Arrays.copyOf(last, last.length + length);
        System.arraycopy(bytes, offset, joined, last.length, length);
        pieces.add(joined);
      } else {
        pieces.add(Arrays.copyOfRange(bytes, offset, offset + length));
      }
    }

    // The id may be the message's last member, so a refused message is still scanned to its end.
    void refuse(Outcome why) {
      refusal = why;
      drop();
      inbox.unreadable(cause != null ? cause.id() : scanner.answers(), why);
    }

    void drop() {
      pieces.clear();
      if (size > SMALL) {
        share.release();
      }
    }

    void parseLarge() {
      try {
        if (refusal == null && !Headroom.await(scanner.heapNeeded())) {
          refuse(NO_ROOM);
        }
        if (refusal == null) {
          parse();
        }
      } catch (OutOfMemoryError e) {
        refuse(NO_ROOM);
      } finally {
        drop();
      }
    }

    private JsonNode read() {
      if (pieces.size() == 1) {
        return Json.read(pieces.remove());
      }
      List<ByteArrayInputStream> parts = pieces.stream().map(ByteArrayInputStream::new).toList();
      pieces.clear();
      return Json.read(new SequenceInputStream(Collections.enumeration(parts)));
    }

    void parse() {
      try {
        inbox.received(read(), cause);
      } catch (BadJson e) {
        broken(scanner, e);
      }
    }
  }
}
