package dev.toolgate.upstream.link;

import dev.toolgate.upstream.HttpError;
import org.jspecify.annotations.Nullable;

/**
 * Why a transport takes no more requests.
 *
 * @param challenge the {@code WWW-Authenticate} header, if the server sent one
 * @param words the reason that the server gave, unscreened, or ""
 */
public record TransportEnding(Kind kind, String reason, @Nullable String challenge, String words) {
  /** What it means for the requests in flight and for the next attempt. */
  public enum Kind {
    /** No answer can come any more. */
    LOST,
    /** New requests fail, but those in flight may still be answered. */
    UNREACHABLE,
    /** The server no longer knows the session. */
    FORGOTTEN,
    /** The server wants other credentials. */
    UNAUTHORIZED
  }

  public TransportEnding(Kind kind, String reason) {
    this(kind, reason, null, "");
  }

  /** The server's words for the requests that are lost with the transport, if it gave any. */
  public @Nullable HttpError error() {
    return kind == Kind.LOST && !words.isEmpty() ? new HttpError(0, words) : null;
  }
}
