package dev.toolgate.access.credential;

import static java.util.stream.Collectors.toSet;

import com.yubico.webauthn.CredentialRepository;
import com.yubico.webauthn.RegisteredCredential;
import com.yubico.webauthn.RegistrationResult;
import com.yubico.webauthn.data.ByteArray;
import com.yubico.webauthn.data.PublicKeyCredentialDescriptor;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The passkeys' table, and the view of it that Yubico's library checks against. */
@Singleton
public final class PasskeyStore implements CredentialRepository {
  private final Database database;
  private final Accounts accounts;
  private final Clock clock;

  public PasskeyStore(Database database, Accounts accounts, Clock clock) {
    this.database = database;
    this.accounts = accounts;
    this.clock = clock;
  }

  public List<Passkey> of(String user) {
    return database.read(
        handle ->
            handle
                .select(
                    "SELECT id, label, created_at, used_at FROM passkeys WHERE account = ?"
                        + " ORDER BY created_at DESC, id",
                    user)
                .map(
                    (row, context) ->
                        new Passkey(
                            row.getString(1),
                            row.getString(2),
                            Instant.ofEpochMilli(row.getLong(3)),
                            row.getObject(4) == null ? null : Instant.ofEpochMilli(row.getLong(4))))
                .list());
  }

  public void remove(String id) {
    database.update(handle -> handle.execute("DELETE FROM passkeys WHERE id = ?", id));
  }

  void add(String user, String label, RegistrationResult key) {
    database.update(
        handle ->
            handle.execute(
                "INSERT INTO passkeys VALUES (?, ?, ?, ?, ?, ?, NULL)",
                key.getKeyId().getId().getBase64Url(),
                user,
                label,
                key.getPublicKeyCose().getBase64Url(),
                key.getSignatureCount(),
                clock.millis()));
  }

  void used(ByteArray id, long signatureCount) {
    database.update(
        handle ->
            handle.execute(
                "UPDATE passkeys SET signature_count = ?, used_at = ? WHERE id = ?",
                signatureCount,
                clock.millis(),
                id.getBase64Url()));
  }

  @Override
  public Set<PublicKeyCredentialDescriptor> getCredentialIdsForUsername(String user) {
    return of(user).stream()
        .map(key -> PublicKeyCredentialDescriptor.builder().id(fromBase64(key.id())).build())
        .collect(toSet());
  }

  @Override
  public Optional<ByteArray> getUserHandleForUsername(String user) {
    return Optional.ofNullable(accounts.handleOf(user)).map(PasskeyStore::fromHex);
  }

  @Override
  public Optional<String> getUsernameForUserHandle(ByteArray userHandle) {
    return Optional.ofNullable(accounts.byHandle(userHandle.getHex()));
  }

  @Override
  public Optional<RegisteredCredential> lookup(ByteArray id, ByteArray userHandle) {
    return lookupAll(id).stream().filter(key -> key.getUserHandle().equals(userHandle)).findFirst();
  }

  @Override
  public Set<RegisteredCredential> lookupAll(ByteArray id) {
    return database.read(
        handle ->
            handle
                .select(
                    "SELECT handle, public_key, signature_count FROM passkeys"
                        + " JOIN accounts ON account = name WHERE id = ?",
                    id.getBase64Url())
                .map(
                    (row, context) ->
                        RegisteredCredential.builder()
                            .credentialId(id)
                            .userHandle(fromHex(row.getString(1)))
                            .publicKeyCose(fromBase64(row.getString(2)))
                            .signatureCount(row.getLong(3))
                            .build())
                .set());
  }

  static ByteArray fromHex(String hex) {
    return new ByteArray(HexFormat.of().parseHex(hex));
  }

  static ByteArray fromBase64(String text) {
    return new ByteArray(Base64.getUrlDecoder().decode(text));
  }
}
