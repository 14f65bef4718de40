package dev.toolgate.access.oauth;

import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.connection;
import static dev.toolgate.access.Office.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.toolgate.access.Issuer;
import dev.toolgate.access.People;
import dev.toolgate.access.credential.Grants;
import dev.toolgate.access.credential.Tickets;
import dev.toolgate.access.credential.UsedProofs;
import dev.toolgate.json.Json;
import dev.toolgate.outbound.Network;
import dev.toolgate.outbound.OutboundHttp;
import dev.toolgate.testing.SelfSigned;
import dev.toolgate.testing.TestClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Documents come from a loopback server of this test's, which the shipped guard must refuse. */
class ClientDocumentsTest {

  private static final AtomicInteger REQUESTS = new AtomicInteger();
  private static OutboundHttp http;
  private static HttpsServer server;
  private static String site;

  private final TestClock clock = new TestClock();
  private final ClientDocuments documents = new ClientDocuments(http, clock);

  @BeforeAll
  static void serve() throws Exception {
    SelfSigned own = SelfSigned.create();
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(own.store());
    http =
        OutboundHttp.standalone(
            new Network(
                Map.of(), InetAddress::getAllByName, trust, InetAddress::isLoopbackAddress));
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(own.tls()));
    server.createContext("/", ClientDocumentsTest::answer);
    server.start();
    site = "https://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterAll
  static void stop() {
    server.stop(0);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      REQUESTS.incrementAndGet();
      String path = exchange.getRequestURI().getPath();
      ObjectNode document =
          new OAuthClient("", "Documented", List.of(URI.create(App.CALLBACK)))
              .metadata()
              .put("client_id", site + path);
      switch (path) {
        case "/impostor" -> document.put("client_id", site + "/client");
        case "/nameless" -> document.remove("client_name");
        case "/secret" -> document.put("token_endpoint_auth_method", "client_secret_post");
        case "/large" -> document.put("padding", "x".repeat(20_000));
        default -> {}
      }
      exchange.getResponseHeaders().set("Location", site + "/client");
      exchange
          .getResponseHeaders()
          .set("Cache-Control", path.equals("/fresh") ? "no-store" : "public, max-age=60");
      exchange.sendResponseHeaders(path.equals("/moved") ? 302 : 200, 0);
      exchange
          .getResponseBody()
          .write(path.equals("/page") ? "<html>".getBytes(UTF_8) : Json.bytes(document));
    }
  }

  @Test
  void aDocumentedClientSignsInWithoutRegistering() {
    Consents consents =
        new Consents(
            bean(Registrations.class),
            documents,
            bean(People.class),
            bean(Issuer.class),
            bean(Tickets.class),
            bean(UsedProofs.class),
            bean(Grants.class));
    App app = new App(site + "/client", App.CALLBACK);
    ConsentStep.Ask ask = (ConsentStep.Ask) consents.review(actor("dev"), app.query());
    assertThat(List.of(ask.clientName(), ask.clientHost()))
        .containsExactly("Documented", "127.0.0.1");
    String code =
        App.parameter(
            consents.allow(actor("dev"), ask.ticket(), "shared", ask.scopes(), null), "code");
    assertThat(connection(app.exchange(code).json().path("access_token").asText()).user())
        .isEqualTo("dev");
    assertThat(
            refusal(
                    () ->
                        consents.review(
                            actor("dev"), app.query("redirect_uri", "https://app.example/")))
                .status())
        .isEqualTo(400);
  }

  @Test
  void aDocumentIsCachedAsItsHeaderSays() {
    int before = REQUESTS.get();
    List.of("/client", "/client", "/fresh", "/fresh").forEach(path -> find(site + path));
    assertThat(REQUESTS).hasValue(before + 3);
    clock.advance(Duration.ofSeconds(61));
    find(site + "/client");
    assertThat(REQUESTS).hasValue(before + 4);
  }

  @ParameterizedTest
  @CsvSource({
    "/impostor, its own address",
    "/nameless, client_name",
    "/secret, has no secret",
    "/large, larger than 16 KiB",
    "/moved, answered 302",
    "/page, cannot be read",
    "/, with a path",
    "/a/../client, dot segment",
    "/client#x, fragment"
  })
  void aFaultyDocumentIsRefused(String path, String reason) {
    assertThatThrownBy(() -> find(site + path))
        .isInstanceOf(OAuthError.class)
        .hasMessageContaining(reason);
  }

  @Test
  void theGatewayFetchesNothingFromItsOwnMachine() {
    int before = REQUESTS.get();
    for (String id : List.of(site, site.replace("127.0.0.1", "localhost"))) {
      assertThat(refusal(() -> new App(id + "/client", App.CALLBACK).review("dev")).detail())
          .contains("no public address");
    }
    assertThat(
            refusal(
                    () ->
                        new App(site.replace("https", "http") + "/client", App.CALLBACK)
                            .review("dev"))
                .detail())
        .contains("is https");
    assertThat(REQUESTS).hasValue(before);
  }

  /** The addresses are only classified: nothing is looked up or connected to. */
  @ParameterizedTest
  @CsvSource({
    "10.1.2.3, false", "172.31.0.1, false", "192.168.0.1, false", "169.254.1.1, false",
        "100.64.0.1, false", "0.0.0.0, false",
    "224.0.0.1, false", "255.255.255.255, false", "::1, false", "::ffff:10.0.0.1, false",
        "fd00::1, false", "fe80::1, false",
    "64:ff9b::a00:1, false", "2002:a00:1::, false", "172.32.0.1, true", "100.128.0.1, true",
        "223.1.1.1, true", "2600::1, true"
  })
  void onlyGlobalUnicastAddressesArePublic(String address, boolean expected) throws IOException {
    assertThat(Network.system().isPublic().test(InetAddress.getByName(address)))
        .isEqualTo(expected);
  }

  private OAuthClient find(String id) {
    return documents.find(id, Set.of());
  }
}
