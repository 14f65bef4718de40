package dev.toolgate.access.credential;

import dev.toolgate.access.credential.Accounts.Slot;
import dev.toolgate.config.UserConfig;
import dev.toolgate.origin.Urls;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Sealer;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Each user's authenticator app: its sealed secret, and its codes. The file's secret wins. */
@Singleton
public final class Authenticators {
  public static final Duration OFFER_LIFE = Duration.ofMinutes(30);

  /** What a code turned out to be. */
  public enum Check {
    ACCEPTED,
    USED,
    WRONG
  }

  private final Accounts accounts;
  private final Settings settings;
  private final Sealer sealer;
  private final Tickets tickets;
  private final UsedProofs usedProofs;
  private final Clock clock;

  public Authenticators(
      Accounts accounts,
      Settings settings,
      Sealer sealer,
      Tickets tickets,
      UsedProofs usedProofs,
      Clock clock) {
    this.accounts = accounts;
    this.settings = settings;
    this.sealer = sealer;
    this.tickets = tickets;
    this.usedProofs = usedProofs;
    this.clock = clock;
  }

  public boolean has(String user) {
    return secret(user) != null;
  }

  /** Whether the configuration file gives the secret, which then cannot be changed here. */
  public boolean inFile(String user) {
    return configured(user) != null;
  }

  /** Uses the code up if it is right. The caller throttles. */
  public Check check(String user, String typed) {
    String secret = secret(user);
    String code = Totp.compact(typed);
    if (secret == null || !Totp.matches(secret, code, clock.instant())) {
      return Check.WRONG;
    }
    return spend(user, code) ? Check.ACCEPTED : Check.USED;
  }

  /** A new secret to show to the user. Nothing is stored yet. */
  public AuthenticatorOffer offer(String user) {
    requireChangeable(user);
    String secret = Totp.newSecret();
    String label = user + "@" + settings.current().publicUrl().getHost();
    String uri =
        "otpauth://totp/Toolgate:" + Urls.encode(label) + "?secret=" + secret + "&issuer=Toolgate";
    return new AuthenticatorOffer(secret, uri, tickets.issue(purpose(user), secret, OFFER_LIFE));
  }

  /**
   * Returns an offer's secret, if the code shows that the user's app has it.
   *
   * @throws Problem 422
   */
  public String confirm(String user, String ticket, String typed) {
    String secret = tickets.read(purpose(user), ticket);
    if (secret == null) {
      throw Problem.invalid("That QR code has expired. Start again and scan the new one.");
    }
    String code = Totp.compact(typed);
    if (!Totp.matches(secret, code, clock.instant())) {
      throw Problem.invalid(
          "That is not the new authenticator's code. Check the phone's clock and try again.");
    }
    return secret;
  }

  /**
   * Stores a confirmed secret. The code that confirmed it has been seen, so it approves nothing.
   */
  public void enrol(String user, String secret, String typed) {
    set(user, secret);
    spend(user, Totp.compact(typed));
  }

  /** Stores the secret, or with null removes it. */
  public void set(String user, @Nullable String secret) {
    requireChangeable(user);
    accounts.set(
        user, Slot.AUTHENTICATOR, secret == null ? null : sealer.seal(purpose(user), secret));
  }

  private boolean spend(String user, String code) {
    return usedProofs.spend("code " + code + " " + user);
  }

  private void requireChangeable(String user) {
    if (inFile(user)) {
      throw Problem.conflict(
          "The authenticator of "
              + user
              + " is the totpSecret in the configuration file. Change it there.");
    }
  }

  private @Nullable String secret(String user) {
    String configured = configured(user);
    if (configured != null) {
      return configured;
    }
    String sealed = accounts.get(user, Slot.AUTHENTICATOR);
    return sealed == null ? null : sealer.open(purpose(user), sealed);
  }

  private @Nullable String configured(String user) {
    UserConfig entry = settings.current().users().get(user);
    return entry == null ? null : entry.totpSecret();
  }

  private static String purpose(String user) {
    return "authenticator " + user;
  }
}
