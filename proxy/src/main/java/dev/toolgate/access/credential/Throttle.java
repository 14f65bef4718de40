package dev.toolgate.access.credential;

import dev.toolgate.crypto.Hashes;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/**
 * Slows guessing, across replicas and restarts: five failures are free, and after that each one
 * brings a wait that doubles from 30 seconds to an hour. A success or a quiet day clears the count.
 */
@Singleton
public final class Throttle {
  private static final int FREE_FAILURES = 5;
  private static final long FIRST_WAIT = Duration.ofSeconds(30).toMillis();
  private static final long LONGEST_WAIT = Duration.ofHours(1).toMillis();
  private static final long MEMORY = Duration.ofDays(1).toMillis();

  /** What is being guessed. They count apart, so a stranger cannot stop a user from approving. */
  public enum Guess {
    CODE,
    SIGN_IN
  }

  private final Database database;
  private final Clock clock;

  public Throttle(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /**
   * Counts an attempt as failed before it is checked, so that parallel guesses gain nothing.
   *
   * @throws Problem 429, while attempts must wait
   */
  public void attempt(Guess guess, String user) {
    String key = key(guess, user);
    long now = clock.millis();
    // Replicas share no monotonic clock, so a wait that a backward step has lengthened is cut back.
    // That has a transaction of its own, since a refusal rolls the next one back.
    database.update(
        handle ->
            handle.execute(
                "UPDATE throttles SET failed_at = ? WHERE hash = ? AND failed_at > ?",
                now,
                key,
                now));
    database.update(
        handle -> {
          handle.execute("DELETE FROM throttles WHERE failed_at <= ?", now - MEMORY);
          long opensAt =
              handle
                  .select("SELECT failures, failed_at FROM throttles WHERE hash = ?", key)
                  .map((row, context) -> opensAt(row.getInt(1), row.getLong(2)))
                  .findFirst()
                  .orElse(0L);
          if (opensAt > now) {
            long seconds = (opensAt - now + 999) / 1000;
            throw new Problem(
                429,
                "Too many failed attempts. Try again in "
                    + seconds
                    + " seconds, or use a passkey.");
          }
          handle.execute(
              "INSERT INTO throttles VALUES (?, 1, ?) ON CONFLICT (hash) DO UPDATE"
                  + " SET failures = throttles.failures + 1, failed_at = excluded.failed_at",
              key,
              now);
        });
  }

  /** Takes back an attempt that turned out to be no guess. */
  public void refund(Guess guess, String user) {
    database.update(
        handle ->
            handle.execute(
                "UPDATE throttles SET failures = failures - 1 WHERE hash = ?", key(guess, user)));
  }

  public void clear(Guess guess, String user) {
    database.update(
        handle -> handle.execute("DELETE FROM throttles WHERE hash = ?", key(guess, user)));
  }

  private static long opensAt(int failures, long failedAt) {
    if (failures < FREE_FAILURES) {
      return 0;
    }
    return failedAt + Math.min(LONGEST_WAIT, FIRST_WAIT << Math.min(failures - FREE_FAILURES, 10));
  }

  // Hashed, because people type their password into the name field.
  private static String key(Guess guess, String user) {
    return Hashes.sha256Hex(guess + " " + user);
  }
}
