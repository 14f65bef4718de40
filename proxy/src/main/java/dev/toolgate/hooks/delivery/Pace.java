package dev.toolgate.hooks.delivery;

import java.time.Duration;

/**
 * How fast a service takes a hook's messages, from all replicas together.
 *
 * @param parallel how many may be under way
 * @param gap the time from the end of one to the start of the next
 * @param perMinute for new messages, and apart from them for updates
 */
public record Pace(int parallel, Duration gap, int perMinute) {
  public static final Pace FREE = new Pace(16, Duration.ZERO, Integer.MAX_VALUE);

  /** One message a second, which is what each chat service allows in one chat. */
  public static Pace chat(int perMinute) {
    return new Pace(1, Duration.ofSeconds(1), perMinute);
  }
}
