package dev.toolgate.guardian.screen;

/**
 * A value that is known to be secret.
 *
 * @param lead what must stand just before it, for a value that could also be an ordinary word
 */
public record Secret(String lead, String value) {
  /** One that is masked wherever it stands. */
  public static Secret of(String value) {
    return new Secret("", value);
  }

  @Override
  public String toString() {
    return lead + Secrets.MASK;
  }
}
