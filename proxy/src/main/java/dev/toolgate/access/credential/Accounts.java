package dev.toolgate.access.credential;

import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The row that all of a user's credentials hang on. It is read afresh each time, so a change holds
 * at once on every replica, and also when the command line makes it beside a running gateway.
 */
@Singleton
public final class Accounts {
  /** The columns that hold one credential each. */
  public enum Slot {
    TOKEN("token_hash"),
    PASSWORD("password_hash"),
    AUTHENTICATOR("sealed_totp");

    private final String column;

    Slot(String column) {
      this.column = column;
    }
  }

  private final Database database;
  private final Settings settings;

  public Accounts(Database database, Settings settings) {
    this.database = database;
    this.settings = settings;
  }

  /** Makes the user's row if there is none, and returns their passkeys' user handle, in hex. */
  public String ensure(String user) {
    Config config = settings.current();
    String file = config.inFile(Section.USERS, user) ? config.file().toString() : "";
    return database.write(
        handle -> {
          handle.execute(
              "INSERT INTO accounts (name, handle, config_file) VALUES (?, ?, ?)"
                  + " ON CONFLICT (name) DO UPDATE SET config_file = excluded.config_file",
              user,
              Hashes.randomId(32),
              file);
          return handle
              .select("SELECT handle FROM accounts WHERE name = ?", user)
              .mapTo(String.class)
              .one();
        });
  }

  public @Nullable String get(String user, Slot slot) {
    return text("SELECT " + slot.column + " FROM accounts WHERE name = ?", user);
  }

  public void set(String user, Slot slot, @Nullable String value) {
    database.update(
        handle -> {
          ensure(user);
          handle
              .createUpdate("UPDATE accounts SET " + slot.column + " = :value WHERE name = :user")
              .bind("value", value)
              .bind("user", user)
              .execute();
        });
  }

  /** Gives the user a new API token, in place of the last one that Toolgate issued to them. */
  public String issueToken(String user) {
    String token = Hashes.randomToken();
    set(user, Slot.TOKEN, Hashes.sha256Hex(token));
    return token;
  }

  public @Nullable String byTokenHash(String hash) {
    return text("SELECT name FROM accounts WHERE token_hash = ?", hash);
  }

  /** Users who were in this configuration file when their row was last written. */
  public List<String> from(Path file) {
    return database.read(
        handle ->
            handle
                .select("SELECT name FROM accounts WHERE config_file = ?", file.toString())
                .mapTo(String.class)
                .list());
  }

  /** Deletes the user's row, and so their passkeys, sessions, link and OAuth grants. */
  public void forget(String user) {
    database.update(handle -> handle.execute("DELETE FROM accounts WHERE name = ?", user));
  }

  @Nullable String handleOf(String user) {
    return text("SELECT handle FROM accounts WHERE name = ?", user);
  }

  @Nullable String byHandle(String hex) {
    return text("SELECT name FROM accounts WHERE handle = ?", hex);
  }

  private @Nullable String text(String query, String key) {
    return database
        .read(handle -> handle.select(query, key).mapTo(String.class).findFirst())
        .orElse(null);
  }
}
