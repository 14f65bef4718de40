package dev.toolgate.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.credential.Authenticators;
import dev.toolgate.access.credential.Authenticators.Check;
import dev.toolgate.access.credential.PasskeyStore;
import dev.toolgate.access.credential.Passkeys;
import dev.toolgate.access.credential.Throttle;
import dev.toolgate.access.credential.Throttle.Guess;
import dev.toolgate.actor.Actor;
import dev.toolgate.problem.Problem;
import jakarta.inject.Singleton;

/** Checks that a person is present, with something that their token or cookie does not give. */
@Singleton
public final class SecondFactor {
  private final Authenticators authenticators;
  private final Passkeys passkeys;
  private final PasskeyStore passkeyStore;
  private final Throttle throttle;

  SecondFactor(
      Authenticators authenticators,
      Passkeys passkeys,
      PasskeyStore passkeyStore,
      Throttle throttle) {
    this.authenticators = authenticators;
    this.passkeys = passkeys;
    this.passkeyStore = passkeyStore;
    this.throttle = throttle;
  }

  /**
   * Uses the proof up. It blocks, and must not run inside a transaction, whose rollback would
   * forget a wrong guess.
   *
   * @param digest of what is being agreed to; a passkey must have answered {@link #passkeyOptions}
   *     for this very digest
   * @throws Problem 403, or 429 while codes are throttled
   */
  public void verify(Actor actor, Proof proof, String digest) {
    String user = actor.name();
    if (proof.passkey() != null) {
      if (!user.equals(passkeys.signer(user, purpose(digest), proof.passkey()))) {
        throw Problem.forbidden("The passkey was not accepted for this request. Try again.");
      }
      return;
    }
    if (!authenticators.has(user)) {
      throw Problem.forbidden(
          hasPasskey(user)
              ? "This takes your passkey, since you have no authenticator. Use the console."
              : "This takes a passkey or an authenticator code, and %s has neither. Ask an admin for an invitation link, or run toolgate users recover on the gateway's machine."
                  .formatted(user));
    }
    if (proof.code() == null || proof.code().isBlank()) {
      throw Problem.forbidden("This takes a second factor: give your authenticator's code.");
    }
    verifyCode(user, proof.code());
  }

  /** For {@code PublicKeyCredential.parseRequestOptionsFromJSON}. They last for five minutes. */
  public ObjectNode passkeyOptions(Actor actor, String digest) {
    return passkeys.requestOptions(actor.name(), purpose(digest));
  }

  public boolean hasPasskey(String user) {
    return !passkeyStore.of(user).isEmpty();
  }

  public boolean hasAuthenticator(String user) {
    return authenticators.has(user);
  }

  public boolean enrolled(String user) {
    return hasAuthenticator(user) || hasPasskey(user);
  }

  private void verifyCode(String user, String code) {
    throttle.attempt(Guess.CODE, user);
    Check check = authenticators.check(user, code);
    if (check == Check.WRONG) {
      throw Problem.forbidden(
          "That code is wrong. Give the one that your authenticator shows now.");
    }
    if (check == Check.USED) {
      throttle.refund(Guess.CODE, user);
      throw Problem.forbidden("That code has been used. Wait for your authenticator's next one.");
    }
    throttle.clear(Guess.CODE, user);
  }

  private static String purpose(String digest) {
    return "agree " + digest;
  }
}
