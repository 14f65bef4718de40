package dev.toolgate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A new certificate for 127.0.0.1, and a server's TLS context that presents it. */
public record SelfSigned(KeyStore store, SSLContext tls) {
  private static final String PASSWORD = "test-only";

  public static SelfSigned create() throws IOException, GeneralSecurityException {
    Path file = Scratch.directory().resolve("keys.p12");
    String options =
        "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -alias test -dname CN=test -ext san=ip:127.0.0.1 -storepass "
            + PASSWORD;
    List<String> command = new ArrayList<>(List.of(options.split(" ")));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-keystore", file.toString()));
    Peers.Run made = Peers.run(command, Map.of(), "");
    assertThat(made.exit()).as(made.err()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    return new SelfSigned(store, tls);
  }

  public String pem() throws GeneralSecurityException {
    return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
        .formatted(Base64.getEncoder().encodeToString(store.getCertificate("test").getEncoded()));
  }
}
