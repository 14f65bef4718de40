package dev.toolgate.endpoint.session;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A session as it is stored. It owns no thread, socket or process.
 *
 * @param connection the identity of the one connection that may use it
 * @param subscriptions the chat sender who subscribed, or null, by URI
 * @param seenAt when its use was last stored
 * @param size the characters that its JSON takes
 */
record ClientSession(
    String id,
    String connection,
    String revision,
    ObjectNode capabilities,
    @Nullable String logLevel,
    ObjectNode subscriptions,
    long openedAt,
    AtomicLong seenAt,
    int size) {}
