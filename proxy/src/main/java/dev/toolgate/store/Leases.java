package dev.toolgate.store;

import dev.toolgate.crypto.Hashes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import org.jdbi.v3.core.JdbiException;

/** Lets one replica at a time do a named job. */
@Singleton
public final class Leases {
  /** How long a lease outlasts its last renewal. */
  public static final Duration TERM = Duration.ofSeconds(15);

  private final Database database;
  private final Clock clock;
  private final String holder = Hashes.randomId(8);

  public Leases(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Takes or renews the lease; call it every few seconds. False also if the database is down. */
  public boolean hold(String name) {
    if (!database.shared()) {
      return true;
    }
    long now = clock.millis();
    try {
      return 1
          == database.write(
              handle ->
                  handle.execute(
                      """
          INSERT INTO leases (name, holder, expires_at) VALUES (?, ?, ?)
          ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
          WHERE leases.holder = excluded.holder OR leases.expires_at <= ?
          """,
                      name,
                      holder,
                      now + TERM.toMillis(),
                      now));
    } catch (JdbiException | StoreException e) {
      return false;
    }
  }
}
