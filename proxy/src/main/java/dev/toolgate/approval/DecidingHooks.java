package dev.toolgate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The hooks that are asked before a person is. */
public interface DecidingHooks {
  /** Whether there is any. */
  boolean active();

  /** Takes the request as the API would show it. A failure counts as {@link Choice#ASK}. */
  Mono<Ruling> decide(ObjectNode item);

  /** What a hook may answer. */
  enum Choice {
    ALLOW,
    DENY,
    ASK
  }

  /** An answer, and the hook that gave it. */
  record Ruling(Choice choice, String hook, @Nullable String reason) {}
}
