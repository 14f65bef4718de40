package dev.toolgate.access.account;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.People;
import dev.toolgate.access.credential.Accounts;
import dev.toolgate.access.credential.Accounts.Slot;
import dev.toolgate.access.credential.AuthenticatorOffer;
import dev.toolgate.access.credential.Authenticators;
import dev.toolgate.access.credential.Links;
import dev.toolgate.access.credential.Links.Link;
import dev.toolgate.access.credential.Links.Purpose;
import dev.toolgate.access.credential.PasskeyStore;
import dev.toolgate.access.credential.Passkeys;
import dev.toolgate.access.credential.Passwords;
import dev.toolgate.access.credential.Throttle;
import dev.toolgate.access.credential.Throttle.Guess;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a set-up, invitation or recovery link leads to. Every method takes the secret from {@code
 * /enrol/SECRET}, blocks, and throws a 401 {@link Problem} if the link no longer works.
 *
 * <p>The page calls {@link #link} and offers two ways: {@link #passkeyOptions} and then {@link
 * #withPasskey}, or {@link #authenticatorOffer} and then {@link #withPassword}. Only success uses
 * the link up; it also removes the user's earlier factors and signs them in.
 */
@Singleton
public final class Enrolment {
  private final Links links;
  private final People people;
  private final Accounts accounts;
  private final Authenticators authenticators;
  private final Passkeys passkeys;
  private final PasskeyStore passkeyStore;
  private final ConsoleSessions sessions;
  private final Throttle throttle;
  private final Database database;
  private final Audit audit;

  Enrolment(
      Links links,
      People people,
      Accounts accounts,
      Authenticators authenticators,
      Passkeys passkeys,
      PasskeyStore passkeyStore,
      ConsoleSessions sessions,
      Throttle throttle,
      Database database,
      Audit audit) {
    this.links = links;
    this.people = people;
    this.accounts = accounts;
    this.authenticators = authenticators;
    this.passkeys = passkeys;
    this.passkeyStore = passkeyStore;
    this.sessions = sessions;
    this.throttle = throttle;
    this.database = database;
    this.audit = audit;
  }

  public Link link(String secret) {
    Link link = links.find(secret);
    if (link == null || people.find(link.user()) == null) {
      throw dead();
    }
    return link;
  }

  /** For {@code PublicKeyCredential.parseCreationOptionsFromJSON}. */
  public ObjectNode passkeyOptions(String secret) {
    // The earlier passkeys are about to go, so their devices may make new ones.
    return passkeys.creationOptions(link(secret).user()).without("excludeCredentials");
  }

  /** The label may be empty, and the answer is the new credential's {@code toJSON()}. */
  public ConsoleSessions.Opened withPasskey(String secret, String label, JsonNode answer) {
    return redeem(
        secret,
        "a passkey",
        user -> {
          passkeys.enrol(user, label, answer);
          return sessions.open(user);
        });
  }

  /**
   * Null if the configuration file gives the user's authenticator, so that none is to be set up.
   */
  public @Nullable AuthenticatorOffer authenticatorOffer(String secret) {
    String user = link(secret).user();
    return authenticators.inFile(user) ? null : authenticators.offer(user);
  }

  /**
   * The ticket is the offer's and the code the app's first; both are ignored if there was no offer.
   */
  public ConsoleSessions.Opened withPassword(
      String secret, String password, String ticket, String code) {
    link(secret);
    String hash = Passwords.hash(password);
    return redeem(
        secret,
        "a password and an authenticator",
        user -> {
          enrolAuthenticator(user, ticket, code);
          accounts.set(user, Slot.PASSWORD, hash);
          return sessions.open(user);
        });
  }

  /** For a user with no browser: enrols the offered authenticator, and returns a new API token. */
  public String withToken(String secret, String ticket, String code) {
    return redeem(
        secret,
        "an API token and an authenticator",
        user -> {
          enrolAuthenticator(user, ticket, code);
          return accounts.issueToken(user);
        });
  }

  private void enrolAuthenticator(String user, String ticket, String code) {
    if (!authenticators.inFile(user)) {
      authenticators.enrol(user, authenticators.confirm(user, ticket, code), code);
    }
  }

  private <T> T redeem(String secret, String what, Function<String, T> enrol) {
    return database.write(
        handle -> {
          Link link = link(secret);
          Actor actor = people.find(link.user());
          if (actor == null) {
            throw dead();
          }
          reset(link);
          audit.adminChange(actor, "enrolled " + what + " by a one-time link").accept(handle);
          return enrol.apply(link.user());
        });
  }

  // What was lost may be in a stranger's hands.
  private void reset(Link link) {
    String user = link.user();
    links.revoke(user);
    sessions.endAll(user);
    passkeyStore.of(user).forEach(passkey -> passkeyStore.remove(passkey.id()));
    accounts.set(user, Slot.PASSWORD, null);
    accounts.set(user, Slot.AUTHENTICATOR, null);
    if (link.purpose() == Purpose.RECOVERY) {
      accounts.set(user, Slot.TOKEN, null);
    }
    for (Guess guess : Guess.values()) {
      throttle.clear(guess, user);
    }
  }

  private static Problem dead() {
    return new Problem(
        401,
        "This link has been used, has expired or was replaced. Ask an admin for a new one, or run toolgate users recover on the gateway's machine.");
  }
}
