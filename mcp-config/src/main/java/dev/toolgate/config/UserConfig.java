package dev.toolgate.config;

import org.jspecify.annotations.Nullable;

/**
 * A person.
 *
 * @param role {@code owner}, {@code admin}, {@code member}, {@code guest} or a custom role
 * @param tokenHash SHA-256 in hex: of {@code token} if that is given, and else as it was stored
 */
public record UserConfig(
    String name,
    String role,
    @Nullable String token,
    @Nullable String tokenHash,
    @Nullable String totpSecret,
    @Nullable String email,
    boolean disabled) {

  @Override
  public String toString() {
    return "user " + name;
  }
}
