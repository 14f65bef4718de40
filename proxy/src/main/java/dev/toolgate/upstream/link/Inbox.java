package dev.toolgate.upstream.link;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.upstream.Outcome;
import org.jspecify.annotations.Nullable;

/** Receives what a transport hears. No method blocks. */
public interface Inbox {
  /** The cause is the request on whose own stream the message came, if there is one. */
  void received(JsonNode message, @Nullable OutgoingMessage cause);

  /** The answer to the request with this id came, and cannot be used. */
  void unreadable(long id, Outcome outcome);

  /** The transport takes no more requests. */
  void ended(TransportEnding ending);
}
