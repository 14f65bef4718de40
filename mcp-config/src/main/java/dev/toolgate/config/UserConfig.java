package dev.toolgate.config;

import java.util.List;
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
    boolean disabled,
    @Nullable Provided sso) {
  public static final List<String> BUILT_IN_ROLES = List.of("owner", "admin", "member", "guest");

  /**
   * What a provider last said of someone whom single sign-on made.
   *
   * @param groups those of the provider's groups that {@code sso.groups} names
   * @param lapsed whether it has stopped vouching for them
   */
  public record Provided(String issuer, Set<String> groups, boolean lapsed) {}

  /**
   * Whether they can use nothing, because this provider, if there is one, does not vouch for them.
   */
  public boolean lapsed(@Nullable SsoConfig provider) {
    return sso != null
        && (sso.lapsed() || provider == null || !provider.issuer().equals(sso.issuer()));
  }

  @Override
  public String toString() {
    return "user " + name;
  }
}
