package dev.toolgate.limits;

/** The sizes past which a message is refused. */
public final class Limits {
  public static final int REQUEST_BYTES = 16 << 20;
  public static final int RESULT_BYTES = 64 << 20;
  public static final int JSON_DEPTH = 200;
  public static final int REQUEST_JSON_TOKENS = 1_000_000;
  public static final int RESULT_JSON_TOKENS = 5_000_000;

  private Limits() {}
}
