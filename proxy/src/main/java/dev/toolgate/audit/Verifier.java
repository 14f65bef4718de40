package dev.toolgate.audit;

import dev.toolgate.audit.Chain.Link;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/** Checks that each record follows from the one before. */
@Singleton
public final class Verifier {
  private static final int AT_ONCE = 20_000;

  private final Database database;

  /**
   * What was found.
   *
   * @param records how many are sound, from the oldest on
   * @param last the number of the last sound one, and {@code hash} its hash
   */
  public record Finding(boolean intact, long records, long last, String hash) {
    /** One sentence for a person. */
    public String message() {
      return intact
          ? "The chain is intact: "
              + records
              + (records == 1 ? " record" : " records")
              + (last == 0 ? "." : ", ending in " + last + " with the hash " + hash + ".")
          : "The chain is broken at record "
              + (last + 1)
              + ", which is missing or has been changed.";
    }
  }

  public Verifier(Database database) {
    this.database = database;
  }

  /** Blocks. It works beside a running gateway. */
  public Finding verify() {
    return database.read(
        handle -> {
          Link start = checkpoint(handle);
          long newest = newest(handle);
          Link at = start;
          while (at.seq() < newest) {
            Link next = follow(handle, at, AT_ONCE, entry -> true);
            if (next.seq() == at.seq()) {
              // Retention may have pruned records while this check was running.
              next = checkpoint(handle);
            }
            if (next.seq() <= at.seq()) {
              return new Finding(false, at.seq() - start.seq(), at.seq(), at.hash());
            }
            at = next;
          }
          return new Finding(true, at.seq() - start.seq(), at.seq(), at.hash());
        });
  }

  /** SQLite also remembers the highest number ever used, which shows records cut from the end. */
  private long newest(Handle handle) {
    String ever =
        database.shared() ? "" : " UNION ALL SELECT seq FROM sqlite_sequence WHERE name = 'audit'";
    return handle
        .select(
            "SELECT COALESCE(MAX(seq), 0) FROM (SELECT MAX(seq) AS seq FROM audit"
                + ever
                + ") AS known")
        .mapTo(Long.class)
        .one();
  }

  static Link checkpoint(Handle handle) {
    return handle
        .select("SELECT seq, hash FROM audit_checkpoint")
        .map((row, context) -> new Link(row.getLong(1), row.getString(2)))
        .one();
  }

  /** The last of at most so many records that follow soundly from a link and meet the condition. */
  static Link follow(Handle handle, Link from, int most, Predicate<AuditEntry> condition) {
    MessageDigest sha256 = Hashes.sha256();
    // In a transaction, or PostgreSQL's driver would fetch all the rows at once.
    return handle.inTransaction(
        open -> {
          Link at = from;
          try (var records =
              open.select(
                      "SELECT "
                          + AuditEntry.COLUMNS
                          + " FROM audit WHERE seq > ? ORDER BY seq LIMIT ?",
                      from.seq(),
                      most)
                  .setFetchSize(100)
                  .map((row, context) -> AuditRecord.read(row))
                  .iterator()) {
            while (records.hasNext()) {
              AuditRecord next = records.next();
              if (next.seq() != at.seq() + 1
                  || !next.hash().equals(next.entry().hash(sha256, next.seq(), at.hash()))
                  || !condition.test(next.entry())) {
                break;
              }
              at = new Link(next.seq(), next.hash());
            }
          }
          return at;
        });
  }
}
