package dev.toolgate.access.credential;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * OAuth grants and their tokens, stored as hashes. A refresh token is {@code FAMILY.SECRET}: the
 * family finds the grant, so that any earlier token is recognised without being kept.
 */
@Singleton
public final class Grants {
  public static final Duration ACCESS_LIFE = Duration.ofHours(1);
  private static final Duration CODE_LIFE = Duration.ofMinutes(2);
  private static final Duration IDLE_LIFE = Duration.ofDays(90);
  private static final Duration OVERLAP = Duration.ofSeconds(10);

  /**
   * Where a consent keeps the last refresh: a ticket with the old token's hash and the new token.
   */
  private static final String LAST_REFRESH = "lastRefresh";

  /**
   * A user's consent to one client.
   *
   * @param id also the identity of the connection that exchanging its code makes
   * @param refreshHash of the current refresh token; null until the code is exchanged
   */
  public record Grant(
      String id,
      String user,
      String clientId,
      ObjectNode consent,
      @Nullable String refreshHash,
      long expiresAt) {}

  public record AccessToken(String grant, long expiresAt) {}

  /** New tokens, to be handed out once. */
  public record Pair(String access, String refresh) {
    @Override
    public String toString() {
      return "a pair of tokens";
    }
  }

  private final Database database;
  private final Accounts accounts;
  private final Tickets tickets;
  private final Clock clock;

  Grants(Database database, Accounts accounts, Tickets tickets, Clock clock) {
    this.tickets = tickets;
    this.database = database;
    this.accounts = accounts;
    this.clock = clock;
  }

  /** Stores a consent, and returns its authorization code. */
  public String begin(String user, String clientId, ObjectNode consent) {
    String code = Hashes.randomToken();
    database.update(
        handle -> {
          accounts.ensure(user);
          handle.execute(
              "INSERT INTO oauth_grants VALUES (?, ?, ?, ?, ?, NULL, NULL, ?)",
              Hashes.randomId(16),
              user,
              clientId,
              Json.text(consent),
              Hashes.sha256Hex(code),
              clock.millis() + CODE_LIFE.toMillis());
        });
    return code;
  }

  /** Issues a grant's first tokens. */
  public Pair start(Grant grant) {
    return issue(grant, grant.consent, Hashes.randomToken() + "." + Hashes.randomToken());
  }

  /**
   * Issues tokens in place of this refresh token; null if that was replaced earlier. A client's
   * parallel calls each refresh for themselves, so for a moment all get the same new token.
   */
  public @Nullable Pair refresh(Grant grant, String token) {
    String hash = Hashes.sha256Hex(token);
    String purpose = "refresh " + grant.id;
    String last = tickets.read(purpose, grant.consent.path(LAST_REFRESH).asText());
    boolean current = hash.equals(grant.refreshHash);
    if (last != null && (current || last.startsWith(hash))) {
      return issue(grant, grant.consent, last.substring(hash.length()));
    }
    if (!current) {
      return null;
    }
    String next = family(token) + "." + Hashes.randomToken();
    String ticket = tickets.issue(purpose, hash + next, OVERLAP);
    return issue(grant, grant.consent.deepCopy().put(LAST_REFRESH, ticket), next);
  }

  private Pair issue(Grant grant, ObjectNode consent, String refresh) {
    Pair pair = new Pair(Hashes.randomToken(), refresh);
    long now = clock.millis();
    database.update(
        handle -> {
          handle.execute(
              "UPDATE oauth_grants SET consent = ?, family_hash = ?, refresh_hash = ?, expires_at = ? WHERE id = ?",
              Json.text(consent),
              Hashes.sha256Hex(family(refresh)),
              Hashes.sha256Hex(refresh),
              now + IDLE_LIFE.toMillis(),
              grant.id);
          handle.execute(
              "DELETE FROM oauth_access_tokens WHERE grant_id = ? AND expires_at <= ?",
              grant.id,
              now);
          handle.execute(
              "INSERT INTO oauth_access_tokens VALUES (?, ?, ?)",
              Hashes.sha256Hex(pair.access),
              grant.id,
              now + ACCESS_LIFE.toMillis());
        });
    return pair;
  }

  public @Nullable Grant byCode(String code) {
    return first(where("code_hash = ?", Hashes.sha256Hex(code)));
  }

  /** Finds the grant of a current or an earlier refresh token. */
  public @Nullable Grant byRefreshToken(String token) {
    return first(where("family_hash = ?", Hashes.sha256Hex(family(token))));
  }

  public @Nullable Grant byAccessToken(String token) {
    AccessToken found = accessToken(Hashes.sha256Hex(token));
    return found == null ? null : first(where("id = ?", found.grant));
  }

  public List<Grant> expired() {
    return where("expires_at <= ?", clock.millis());
  }

  public @Nullable AccessToken accessToken(String hash) {
    return first(
        database.read(
            handle ->
                handle
                    .select(
                        "SELECT grant_id, expires_at FROM oauth_access_tokens WHERE hash = ?", hash)
                    .map((row, context) -> new AccessToken(row.getString(1), row.getLong(2)))
                    .list()));
  }

  public void delete(String id) {
    database.update(handle -> handle.execute("DELETE FROM oauth_grants WHERE id = ?", id));
  }

  public void deleteAll(String user) {
    database.update(handle -> handle.execute("DELETE FROM oauth_grants WHERE account = ?", user));
  }

  private List<Grant> where(String condition, Object value) {
    return database.read(
        handle ->
            handle
                .select(
                    "SELECT id, account, client_id, consent, refresh_hash, expires_at FROM oauth_grants WHERE "
                        + condition,
                    value)
                .map(
                    (row, context) ->
                        new Grant(
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            Json.readObject(row.getString(4)),
                            row.getString(5),
                            row.getLong(6)))
                .list());
  }

  private static <T> @Nullable T first(List<T> rows) {
    return rows.isEmpty() ? null : rows.get(0);
  }

  private static String family(String refreshToken) {
    return refreshToken.substring(0, Math.max(0, refreshToken.indexOf('.')));
  }
}
