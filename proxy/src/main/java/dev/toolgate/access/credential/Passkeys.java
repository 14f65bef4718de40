package dev.toolgate.access.credential;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.InetAddresses;
import com.yubico.webauthn.AssertionRequest;
import com.yubico.webauthn.AssertionResult;
import com.yubico.webauthn.FinishAssertionOptions;
import com.yubico.webauthn.FinishRegistrationOptions;
import com.yubico.webauthn.RegistrationResult;
import com.yubico.webauthn.RelyingParty;
import com.yubico.webauthn.StartAssertionOptions;
import com.yubico.webauthn.StartRegistrationOptions;
import com.yubico.webauthn.data.AuthenticatorSelectionCriteria;
import com.yubico.webauthn.data.ByteArray;
import com.yubico.webauthn.data.PublicKeyCredential;
import com.yubico.webauthn.data.PublicKeyCredentialCreationOptions;
import com.yubico.webauthn.data.RelyingPartyIdentity;
import com.yubico.webauthn.data.ResidentKeyRequirement;
import com.yubico.webauthn.data.UserIdentity;
import com.yubico.webauthn.data.UserVerificationRequirement;
import com.yubico.webauthn.exception.AssertionFailedException;
import com.yubico.webauthn.exception.RegistrationFailedException;
import dev.toolgate.json.Json;
import dev.toolgate.origin.Urls;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The WebAuthn ceremonies. A challenge is a ticket for one user and one purpose, so a signature
 * over it proves nothing else; it is spent when it is answered.
 *
 * <p>Options are what {@code PublicKeyCredential.parseCreationOptionsFromJSON} and {@code
 * parseRequestOptionsFromJSON} take, and an answer is the credential's {@code toJSON()}.
 */
@Singleton
public final class Passkeys {
  private static final Duration CHALLENGE_LIFE = Duration.ofMinutes(5);
  private static final int MOST_PER_USER = 20;
  private static final int LONGEST_LABEL = 60;
  private static final String ENROLLING = "enrol";

  private final PasskeyStore store;
  private final Accounts accounts;
  private final Tickets tickets;
  private final UsedProofs usedProofs;
  private final Settings settings;

  public Passkeys(
      PasskeyStore store,
      Accounts accounts,
      Tickets tickets,
      UsedProofs usedProofs,
      Settings settings) {
    this.store = store;
    this.accounts = accounts;
    this.tickets = tickets;
    this.usedProofs = usedProofs;
    this.settings = settings;
  }

  /** Browsers offer passkeys only to a host name, and only over https or on localhost. */
  public boolean available() {
    URI url = settings.current().publicUrl();
    String host = Urls.host(url);
    boolean local = host.equals("localhost") || host.endsWith(".localhost");
    return local || (Urls.secure(url) && !InetAddresses.isUriInetAddress(host));
  }

  public ObjectNode creationOptions(String user) {
    try {
      return unwrap(creation(user, challenge(user, ENROLLING)).toCredentialsCreateJson());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Checks the answer to {@link #creationOptions} and stores the passkey.
   *
   * @throws Problem 422
   */
  public void enrol(String user, String label, JsonNode answer) {
    String name = label.isBlank() ? "Passkey" : label.strip();
    if (name.length() > LONGEST_LABEL || name.chars().anyMatch(Character::isISOControl)) {
      throw Problem.invalid(
          "A passkey's label is one line of at most " + LONGEST_LABEL + " characters.");
    }
    if (store.of(user).size() >= MOST_PER_USER) {
      throw Problem.invalid("A user has at most " + MOST_PER_USER + " passkeys. Remove one first.");
    }
    RegistrationResult key = registration(user, answer);
    if (key == null) {
      throw Problem.invalid(
          "The passkey was not accepted. Open "
              + settings.current().publicUrl()
              + " and try again.");
    }
    store.add(user, name, key);
  }

  /** With no user, any passkey may answer, and the options tell nothing about who has one. */
  public ObjectNode requestOptions(@Nullable String user, String purpose) {
    try {
      return unwrap(request(user, challenge(user, purpose)).toCredentialsGetJson());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whose passkey has answered {@link #requestOptions} with the same arguments; else null. */
  public @Nullable String signer(@Nullable String user, String purpose, JsonNode answer) {
    AssertionResult result;
    ByteArray challenge;
    try {
      var credential = PublicKeyCredential.parseAssertionResponseJson(Json.text(answer));
      challenge = credential.getResponse().getClientData().getChallenge();
      if (!issued(user, purpose, challenge)) {
        return null;
      }
      var options = FinishAssertionOptions.builder().request(request(user, challenge));
      result = party().finishAssertion(options.response(credential).build());
    } catch (IOException | AssertionFailedException | RuntimeException e) {
      // The library also throws plain RuntimeException, as for a signature that is not DER.
      return null;
    }
    if (!result.isSuccess() || !usedProofs.spend(challenge.getHex())) {
      return null;
    }
    store.used(result.getCredential().getCredentialId(), result.getSignatureCount());
    return result.getUsername();
  }

  private @Nullable RegistrationResult registration(String user, JsonNode answer) {
    try {
      var credential = PublicKeyCredential.parseRegistrationResponseJson(Json.text(answer));
      ByteArray challenge = credential.getResponse().getClientData().getChallenge();
      if (!issued(user, ENROLLING, challenge) || !usedProofs.spend(challenge.getHex())) {
        return null;
      }
      var options = FinishRegistrationOptions.builder().request(creation(user, challenge));
      return party().finishRegistration(options.response(credential).build());
    } catch (IOException | RegistrationFailedException | RuntimeException e) {
      return null;
    }
  }

  private PublicKeyCredentialCreationOptions creation(String user, ByteArray challenge) {
    ByteArray handle = PasskeyStore.fromHex(accounts.ensure(user));
    var selection =
        AuthenticatorSelectionCriteria.builder()
            .residentKey(ResidentKeyRequirement.REQUIRED)
            .userVerification(UserVerificationRequirement.REQUIRED);
    var start =
        StartRegistrationOptions.builder()
            .user(UserIdentity.builder().name(user).displayName(user).id(handle).build())
            .authenticatorSelection(selection.build())
            .timeout(CHALLENGE_LIFE.toMillis());
    return party().startRegistration(start.build()).toBuilder().challenge(challenge).build();
  }

  private AssertionRequest request(@Nullable String user, ByteArray challenge) {
    var start =
        StartAssertionOptions.builder()
            .username(Optional.ofNullable(user))
            .userVerification(UserVerificationRequirement.REQUIRED)
            .timeout(CHALLENGE_LIFE.toMillis());
    AssertionRequest request = party().startAssertion(start.build());
    var options = request.getPublicKeyCredentialRequestOptions().toBuilder().challenge(challenge);
    return request.toBuilder().publicKeyCredentialRequestOptions(options.build()).build();
  }

  private ByteArray challenge(@Nullable String user, String purpose) {
    return PasskeyStore.fromBase64(tickets.issue(binding(user, purpose), "", CHALLENGE_LIFE));
  }

  private boolean issued(@Nullable String user, String purpose, ByteArray challenge) {
    return tickets.read(binding(user, purpose), challenge.getBase64Url()) != null;
  }

  private static String binding(@Nullable String user, String purpose) {
    return "passkey\n" + (user == null ? "" : user) + "\n" + purpose;
  }

  private RelyingParty party() {
    URI url = settings.current().publicUrl();
    return RelyingParty.builder()
        .identity(RelyingPartyIdentity.builder().id(Urls.host(url)).name("Toolgate").build())
        .credentialRepository(store)
        .origins(Set.of(Urls.origin(url)))
        .build();
  }

  private static ObjectNode unwrap(String json) {
    return (ObjectNode) Json.readObject(json).required("publicKey");
  }
}
