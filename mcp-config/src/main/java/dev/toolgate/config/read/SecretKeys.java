package dev.toolgate.config.read;

import java.util.regex.Pattern;

/**
 * Whether a variable, header, option or parameter of the configuration is named like one that holds
 * a secret. The guardian has a list of its own, by a name's ending, for calls and results.
 */
public final class SecretKeys {
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)token|secret|passw|passphrase|credential|cookie|bearer|authorization|whsec|totp"
              + "|key($|[_-])|(^|[_-])(auth|pat|pass|dsn|sig|signature)($|[_-])");
  private static final Pattern POINTS_TO_ONE =
      Pattern.compile("(?i)[_-](file|path|dir|url|endpoint|limit)$");

  private SecretKeys() {}

  public static boolean matches(String name) {
    return SECRET.matcher(name).find() && !POINTS_TO_ONE.matcher(name).find();
  }
}
