package dev.toolgate.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/**
 * A browser and an authenticator with one ES256 passkey, written from the WebAuthn specification.
 */
public final class SoftPasskey {
  private static final int PRESENT = 1;
  private static final int VERIFIED = 4;
  private static final int WITH_KEY = 0x40;

  private final byte[] id = Hashes.randomBytes(16);
  private final KeyPair keys;
  private String userHandle = "";

  public String origin;
  public boolean verifiesUser = true;

  public SoftPasskey(int port) {
    origin = "http://localhost:" + port;
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      keys = generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  public String id() {
    return base64(id);
  }

  public JsonNode create(JsonNode options) {
    userHandle = options.at("/user/id").asText();
    byte[] spki = keys.getPublic().getEncoded();
    int end = spki.length;
    // CBOR: {1: 2, 3: -7, -1: 1, -2: x, -3: y}
    byte[] cose =
        Bytes.concat(
            hex("a5010203262001215820"),
            Arrays.copyOfRange(spki, end - 64, end - 32),
            hex("225820"),
            Arrays.copyOfRange(spki, end - 32, end));
    byte[] data =
        Bytes.concat(
            authenticatorData(options.at("/rp/id").asText(), WITH_KEY),
            new byte[16],
            hex("0010"),
            id,
            cose);
    // CBOR: {"fmt": "none", "attStmt": {}, "authData": data}
    byte[] attestation =
        Bytes.concat(
            hex("a363666d74646e6f6e656761747453746d74a068617574684461746158"),
            new byte[] {(byte) data.length},
            data);
    return credential(
        clientData("webauthn.create", options),
        Json.object().put("attestationObject", base64(attestation)));
  }

  public JsonNode get(JsonNode options) {
    byte[] client = clientData("webauthn.get", options);
    byte[] data = authenticatorData(options.path("rpId").asText(), 0);
    try {
      Signature signer = Signature.getInstance("SHA256withECDSA");
      signer.initSign(keys.getPrivate());
      signer.update(Bytes.concat(data, Hashes.sha256().digest(client)));
      return credential(
          client,
          Json.object()
              .put("authenticatorData", base64(data))
              .put("signature", base64(signer.sign()))
              .put("userHandle", userHandle));
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  public Proof prove(JsonNode options) {
    return new Proof(null, get(options));
  }

  // The counter stays 0, as with synced passkeys, so it cannot be what stops a replay.
  private byte[] authenticatorData(String rpId, int flags) {
    return ByteBuffer.allocate(37)
        .put(Hashes.sha256().digest(rpId.getBytes(UTF_8)))
        .put((byte) (flags | PRESENT | (verifiesUser ? VERIFIED : 0)))
        .array();
  }

  private byte[] clientData(String type, JsonNode options) {
    return Json.bytes(
        Json.object()
            .put("type", type)
            .put("challenge", options.path("challenge").asText())
            .put("origin", origin));
  }

  private JsonNode credential(byte[] clientData, ObjectNode response) {
    ObjectNode json = Json.object().put("id", id()).put("rawId", id()).put("type", "public-key");
    json.putObject("clientExtensionResults");
    return json.set("response", response.put("clientDataJSON", base64(clientData)));
  }

  private static byte[] hex(String text) {
    return HexFormat.of().parseHex(text);
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
