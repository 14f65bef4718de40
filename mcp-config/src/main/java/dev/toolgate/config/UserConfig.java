package dev.toolgate.config;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A person.
 *
 * @param role {@code owner}, {@code admin}, {@code member}, {@code guest} or a custom role
 * @param tokenHash SHA-256 in hex: of {@code token} if that is given, and else as it was stored
 * @param policies offered to the user, besides those whose {@code offeredTo} says so
 */
public record UserConfig(
    String name,
    String role,
    @Nullable String token,
    @Nullable String tokenHash,
    @Nullable String totpSecret,
    @Nullable String email,
    Set<String> policies,
    boolean disabled) {

  @Override
  public String toString() {
    return "user " + name;
  }
}
