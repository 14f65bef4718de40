package dev.toolgate.access.credential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.eatthepath.otp.TimeBasedOneTimePasswordGenerator;
import com.google.common.io.BaseEncoding;
import dev.toolgate.crypto.Hashes;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Locale;
import javax.crypto.spec.SecretKeySpec;

/** RFC 6238 as authenticator apps apply it: a base32 secret, six digits, 30-second steps. */
public final class Totp {
  private static final TimeBasedOneTimePasswordGenerator GENERATOR =
      new TimeBasedOneTimePasswordGenerator();
  private static final BaseEncoding BASE32 = BaseEncoding.base32().omitPadding().ignoreCase();

  private Totp() {}

  static String newSecret() {
    return BASE32.encode(Hashes.randomBytes(20));
  }

  /** The code that an authenticator with this secret shows at that time. */
  public static String code(String secret, Instant time) {
    var key = new SecretKeySpec(BASE32.decode(compact(secret)), GENERATOR.getAlgorithm());
    try {
      return GENERATOR.generateOneTimePasswordString(key, time, Locale.ROOT);
    } catch (InvalidKeyException e) {
      throw new AssertionError("HMAC takes any key", e);
    }
  }

  /** Allows one step either way, for a phone's clock and for slow typing. */
  static boolean matches(String secret, String code, Instant now) {
    boolean matches = false;
    for (int step = -1; step <= 1; step++) {
      String expected = code(secret, now.plus(GENERATOR.getTimeStep().multipliedBy(step)));
      matches |= MessageDigest.isEqual(expected.getBytes(UTF_8), code.getBytes(UTF_8));
    }
    return matches;
  }

  /** Apps show codes and secrets in groups, and people type them so. */
  static String compact(String text) {
    return text.replaceAll("[\\s\\h=-]", "");
  }
}
