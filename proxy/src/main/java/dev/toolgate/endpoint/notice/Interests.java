package dev.toolgate.endpoint.notice;

import dev.toolgate.protocol.ListKind;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a listener wants to hear of.
 *
 * @param logLevel for log messages that belong to no request; null for none
 */
public record Interests(List<ListKind> lists, Set<String> uris, @Nullable String logLevel) {

  public static final int MOST_URIS = 1000;
}
