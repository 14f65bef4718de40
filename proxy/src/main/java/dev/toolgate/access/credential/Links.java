package dev.toolgate.access.credential;

import dev.toolgate.crypto.Hashes;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One-time links to {@code /enrol/SECRET}, the only way to a user's first factor. A user has at
 * most one, and only its hash is stored.
 */
@Singleton
public final class Links {
  public static final String PATH = "/enrol/";

  /** Why a link was made. */
  public enum Purpose {
    SET_UP(Duration.ofDays(1)),
    INVITATION(Duration.ofDays(7)),
    RECOVERY(Duration.ofHours(1));

    private final Duration life;

    Purpose(Duration life) {
      this.life = life;
    }
  }

  /** A link that still works. */
  public record Link(String user, Purpose purpose) {}

  /** A new link, which is shown once. */
  public record Issued(URI url, Instant expiresAt) {
    public String secret() {
      return secretOf(url.toString());
    }
  }

  private final Database database;
  private final Accounts accounts;
  private final Settings settings;
  private final Clock clock;

  public Links(Database database, Accounts accounts, Settings settings, Clock clock) {
    this.database = database;
    this.accounts = accounts;
    this.settings = settings;
    this.clock = clock;
  }

  public Issued issue(String user, Purpose purpose) {
    String secret = Hashes.randomToken();
    Instant expiresAt = clock.instant().plus(purpose.life);
    database.update(
        handle -> {
          accounts.ensure(user);
          revoke(user);
          handle.execute(
              "INSERT INTO enrolment_links VALUES (?, ?, ?, ?)",
              Hashes.sha256Hex(secret),
              user,
              purpose.name(),
              expiresAt.toEpochMilli());
        });
    return new Issued(settings.current().publicUrl().resolve(PATH + secret), expiresAt);
  }

  /** The secret at the end of a link. */
  public static String secretOf(String link) {
    return link.substring(link.lastIndexOf('/') + 1).strip();
  }

  public @Nullable Link find(String secret) {
    return database
        .read(
            handle ->
                handle
                    .select(
                        "SELECT account, purpose FROM enrolment_links WHERE hash = ? AND expires_at > ?",
                        Hashes.sha256Hex(secret),
                        clock.millis())
                    .map(
                        (row, context) ->
                            new Link(row.getString(1), Purpose.valueOf(row.getString(2))))
                    .findFirst())
        .orElse(null);
  }

  public void revoke(String user) {
    database.update(
        handle -> handle.execute("DELETE FROM enrolment_links WHERE account = ?", user));
  }
}
