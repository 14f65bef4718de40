package dev.toolgate.access.credential;

import dev.toolgate.crypto.Hashes;
import dev.toolgate.problem.Problem;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Hashes passwords with PBKDF2-HMAC-SHA256, stored as {@code scheme$rounds$salt$hash}. */
public final class Passwords {
  public static final int SHORTEST = 12;
  private static final int LONGEST = 1024;
  private static final String SCHEME = "pbkdf2-sha256";
  private static final int ROUNDS = 600_000;
  private static final String NOBODYS = SCHEME + "$" + ROUNDS + "$00$00";
  private static final HexFormat HEX = HexFormat.of();

  /** One hash at a time, so that a flood of sign-ins leaves the other cores to the calls. */
  private static final Semaphore TURN = new Semaphore(1, true);

  private static final int MOST_WAITING = 16;

  private Passwords() {}

  /**
   * Slow on purpose: call it outside a transaction.
   *
   * @throws Problem 422, if the password is too short or too long
   */
  public static String hash(String password) {
    int length = password.codePointCount(0, password.length());
    if (length < SHORTEST || length > LONGEST) {
      throw Problem.invalid("A password has " + SHORTEST + " to " + LONGEST + " characters.");
    }
    String salt = Hashes.randomId(16);
    return String.join(
        "$", SCHEME, "" + ROUNDS, salt, HEX.formatHex(derive(password, ROUNDS, salt)));
  }

  /** Takes as long when there is no hash, so that the time does not tell who has an account. */
  public static boolean matches(String password, @Nullable String stored) {
    List<String> parts = List.of((stored == null ? NOBODYS : stored).split("\\$"));
    byte[] derived = derive(password, Integer.parseInt(parts.get(1)), parts.get(2));
    return MessageDigest.isEqual(derived, HEX.parseHex(parts.get(3)));
  }

  private static byte[] derive(String password, int rounds, String salt) {
    if (TURN.getQueueLength() >= MOST_WAITING) {
      throw new Problem(429, "Too many people are signing in. Try again, or use a passkey.");
    }
    // Keyboards differ in how they compose the same accented letter.
    char[] normal = Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
    TURN.acquireUninterruptibly();
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(normal, HEX.parseHex(salt), rounds, 256))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new AssertionError("the JDK has PBKDF2", e);
    } finally {
      TURN.release();
    }
  }
}
