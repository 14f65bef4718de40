package dev.toolgate.hooks.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A browser's side of web push: its keys, and decryption as RFC 8291 describes it. */
final class Browser {
  private static final byte[] P256_X509 =
      HexFormat.of().parseHex("3059301306072a8648ce3d020106082a8648ce3d030107034200");

  final String path = "/push/" + Hashes.randomId(8);
  private final byte[] auth = Hashes.randomBytes(16);
  private final KeyPair keys;
  private final byte[] point;

  Browser() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    keys = generator.generateKeyPair();
    point =
        Arrays.copyOfRange(keys.getPublic().getEncoded(), P256_X509.length, P256_X509.length + 65);
  }

  static PublicKey publicKey(byte[] point) throws GeneralSecurityException {
    return KeyFactory.getInstance("EC")
        .generatePublic(new X509EncodedKeySpec(Bytes.concat(P256_X509, point)));
  }

  ObjectNode subscription(String service) {
    var base64 = Base64.getUrlEncoder().withoutPadding();
    ObjectNode json = Json.object().put("endpoint", service + path).putNull("expirationTime");
    json.putObject("keys")
        .put("p256dh", base64.encodeToString(point))
        .put("auth", base64.encodeToString(auth));
    return json;
  }

  JsonNode decrypt(byte[] body) throws GeneralSecurityException {
    byte[] salt = Arrays.copyOf(body, 16);
    byte[] sender = Arrays.copyOfRange(body, 21, 21 + body[20]);
    KeyAgreement agreement = KeyAgreement.getInstance("ECDH");
    agreement.init(keys.getPrivate());
    agreement.doPhase(publicKey(sender), true);
    byte[] secret =
        hkdf(
            auth,
            agreement.generateSecret(),
            Bytes.concat(label("WebPush: info"), point, sender),
            32);
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        Cipher.DECRYPT_MODE,
        new SecretKeySpec(hkdf(salt, secret, label("Content-Encoding: aes128gcm"), 16), "AES"),
        new GCMParameterSpec(128, hkdf(salt, secret, label("Content-Encoding: nonce"), 12)));
    byte[] record = cipher.doFinal(body, 86, body.length - 86);
    assertThat(record[record.length - 1]).as("the last record's delimiter").isEqualTo((byte) 2);
    return Json.read(record, 0, record.length - 1);
  }

  private static byte[] hkdf(byte[] salt, byte[] secret, byte[] info, int length)
      throws GeneralSecurityException {
    return Arrays.copyOf(hmac(hmac(salt, secret), Bytes.concat(info, new byte[] {1})), length);
  }

  private static byte[] hmac(byte[] key, byte[] data) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(data);
  }

  private static byte[] label(String text) {
    return (text + "\0").getBytes(UTF_8);
  }
}
