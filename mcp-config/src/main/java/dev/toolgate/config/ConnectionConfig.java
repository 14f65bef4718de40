package dev.toolgate.config;

import dev.toolgate.policy.model.ToolKind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One AI client's credential.
 *
 * @param tokenHash SHA-256 in hex: of {@code token} if that is given, and else as it was stored
 * @param servers null for all
 * @param scopes null for all
 * @param channel the chat hook whose bot this connection serves
 */
public record ConnectionConfig(
    String name,
    String user,
    @Nullable String token,
    @Nullable String tokenHash,
    String policy,
    @Nullable Set<String> servers,
    @Nullable Set<ToolKind> scopes,
    @Nullable String channel) {

  @Override
  public String toString() {
    return "connection " + name;
  }
}
