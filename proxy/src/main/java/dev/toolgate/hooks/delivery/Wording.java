package dev.toolgate.hooks.delivery;

import dev.toolgate.text.Visible;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Words that every channel for people uses. */
public final class Wording {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("d MMM HH:mm 'UTC'", Locale.ENGLISH).withZone(ZoneOffset.UTC);

  private Wording() {}

  public static String time(Instant time) {
    return TIME.format(time);
  }

  public static String name(String name) {
    return Visible.shortened(name, 100);
  }

  public static String test(String user) {
    return name(user) + " sent this test from Toolgate. Requests for approval will arrive here.";
  }
}
