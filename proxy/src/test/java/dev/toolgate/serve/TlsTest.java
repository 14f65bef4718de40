package dev.toolgate.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.ServeProcess;
import dev.toolgate.testing.TestGateway;
import dev.toolgate.wire.Json;
import java.nio.file.Path;
import java.util.List;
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

  @Test
  void itServesMcpOverTlsAndLogsJson() {
    assertThat(
            Peers.run(
                    List.of(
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
                        dir + "/cert.pem"),
                    Map.of(),
                    "")
                .exit())
        .isZero();
    int port = Http.freePort();
    try (ServeProcess serve =
        ServeProcess.start(
            Peers.toolgate("serve", "--config", configuration(port).toString()), dir, Map.of())) {
      String script =
          """
          const reply = await fetch(process.argv[1], {method: 'POST', headers: {authorization: 'Bearer ' + process.argv[2],
            'content-type': 'application/json', accept: 'application/json, text/event-stream'}, body: JSON.stringify({jsonrpc: '2.0', id: 1,
            method: 'initialize', params: {protocolVersion: '2025-11-25', capabilities: {}, clientInfo: {name: 'test', version: '1'}}})});
          console.log(await reply.text());
          """;
      String url = "https://localhost:" + port + "/mcp";
      Peers.Run run =
          Peers.run(
              List.of("node", "--input-type=module", "-e", script, url, TestGateway.token("agent")),
              Map.of("NODE_EXTRA_CA_CERTS", dir + "/cert.pem"),
              "");
      assertThat(run.out()).as(run.err()).contains("serverInfo");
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
