package dev.toolgate.access.credential;

import dev.toolgate.store.Sealer;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Short-lived state that a browser carries between two steps, so that asking stores nothing. */
@Singleton
public final class Tickets {
  private final Sealer sealer;
  private final Clock clock;

  public Tickets(Sealer sealer, Clock clock) {
    this.sealer = sealer;
    this.clock = clock;
  }

  public String issue(String purpose, String content, Duration life) {
    return sealer.seal("ticket " + purpose, (clock.millis() + life.toMillis()) + " " + content);
  }

  /** The content, or null if the ticket has expired or was not issued for this purpose. */
  public @Nullable String read(String purpose, String ticket) {
    String text = sealer.open("ticket " + purpose, ticket);
    if (text == null) {
      return null;
    }
    String[] parts = text.split(" ", 2);
    return Long.parseLong(parts[0]) > clock.millis() ? parts[1] : null;
  }
}
