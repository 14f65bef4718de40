package dev.toolgate.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.ServeProcess;
import dev.toolgate.testing.TestGateway;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TlsTest {
  private final Path dir = Scratch.directory();

  private Path configuration(int port) {
    return Scratch.write(
        dir.resolve("toolgate.yaml"),
        TestGateway.complete(
            "tls: {certificate: cert.pem, key: key.pem}\nlogs: json\nmcpServers:\n  gone: {command: no-such-program}\npolicies:\n  agent: {}",
            port));
  }

  private ServeProcess trustingGatewayBefore(String url) throws Exception {
    KeyStore trusted = KeyStore.getInstance("JKS");
    trusted.load(null, null);
    try (InputStream in = Files.newInputStream(dir.resolve("cert.pem"));
        OutputStream out = Files.newOutputStream(dir.resolve("trusted.jks"))) {
      trusted.setCertificateEntry(
          "gateway", CertificateFactory.getInstance("X.509").generateCertificate(in));
      trusted.store(out, new char[0]);
    }
    String servers =
        """
        mcpServers:
          right: {url: "%s", headers: &token {Authorization: "Bearer ${TOKEN_agent}"}}
          misnamed: {url: "%s", headers: *token}
        """
            .formatted(url, url.replace("localhost", "127.0.0.1"));
    Path file =
        Scratch.write(
            dir.resolve("front/toolgate.yaml"), TestGateway.complete(servers, Http.freePort()));
    return ServeProcess.start(
        Peers.toolgate("serve", "--config", file.toString()),
        dir,
        Map.of("JAVA_TOOL_OPTIONS", "-Djavax.net.ssl.trustStore=trusted.jks"));
  }

  @Test
  void itServesMcpOverTlsChecksAnUpstreamsNameAndLogsJson() throws Exception {
    assertThat(
            Peers.run(
                    "openssl",
                    "req",
                    "-x509",
                    "-newkey",
                    "ec",
                    "-pkeyopt",
                    "ec_paramgen_curve:P-256",
                    "-nodes",
                    "-subj",
                    "/CN=localhost",
                    "-addext",
                    "subjectAltName=DNS:localhost",
                    "-keyout",
                    dir + "/key.pem",
                    "-out",
                    dir + "/cert.pem")
                .exit())
        .isZero();
    int port = Http.freePort();
    try (ServeProcess serve =
        ServeProcess.start(
            Peers.toolgate("serve", "--config", configuration(port).toString()), dir, Map.of())) {
      String url = "https://localhost:" + port + "/mcp";
      try (ServeProcess front = trustingGatewayBefore(url)) {
        await()
            .atMost(Duration.ofSeconds(30))
            .untilAsserted(
                () ->
                    assertThat(front.err())
                        .contains("Server right is ready", "Server misnamed failed"));
      }
      assertThat(serve.out()).contains(url);
      assertThat(serve.err().lines().map(line -> Json.read(line).path("message").asText()))
          .anyMatch(message -> message.contains("no-such-program"));
    }
  }

  @Test
  void aKeyThatIsNoKeyIsOneLine() {
    Scratch.write(dir.resolve("cert.pem"), "not a certificate");
    Scratch.write(dir.resolve("key.pem"), "not a key");
    Peers.Run run = Peers.cli("serve", "--config", configuration(Http.freePort()).toString());
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err().lines().filter(line -> !line.contains("no-such-program")))
        .singleElement()
        .asString()
        .contains("tls", "key.pem");
  }
}
