package dev.toolgate.endpoint.bridge;

import static dev.toolgate.endpoint.peer.Fixture.WATCHED;
import static dev.toolgate.testing.TestClock.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BridgeTest {
  private static final String STATELESS =
      "'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{}";
  private static final String HELLO = "{'protocolVersion':'2025-06-18','capabilities':{}}";

  @AutoClose private static final TestGateway gateway = Fixture.gateway(Fixture.OLDER);

  private final BlockingQueue<JsonNode> heard = new LinkedBlockingQueue<>();
  private OutputStream input = OutputStream.nullOutputStream();
  private FutureTask<Void> running;

  @AfterEach
  void endsWithItsInput() throws Exception {
    input.close();
    if (running != null) {
      running.get();
    }
  }

  @Test
  void sessionThatTheGatewayLostIsRenewedWithItsSubscriptions() throws IOException {
    bridge(gateway.url(), "agent", 20_000);
    request(1, "initialize", HELLO);
    request(2, "resources/subscribe", "{'uri':'" + WATCHED + "'}");
    until("/id", "2");

    gateway.execute("DELETE FROM mcp_session");
    gateway.restart();
    request(3, "tools/call", "{'name':'echo','arguments':{'text':'안녕'}}");

    assertThat(TestClient.text(until("/id", "3").path("result"))).isEqualTo("안녕");
    assertThat(Fixture.received(gateway, "tools/call", "안녕")).hasSize(1);
    assertThat(Fixture.watching(gateway)).isTrue();
  }

  @Test
  void statelessSubscriptionOutlivesARestart() throws IOException {
    bridge(gateway.url(), "agent", 20_000);
    request(
        1,
        "subscriptions/listen",
        "{'notifications':{'toolsListChanged':true},'_meta':{" + STATELESS + "}}");
    until("/method", "notifications/subscriptions/acknowledged");

    gateway.restart();

    JsonNode next = Events.take(heard);
    assertThat(next.path("method").asText()).isEqualTo("notifications/tools/list_changed");
    assertThat(next.at("/params/_meta/io.modelcontextprotocol~1subscriptionId").asInt()).isOne();
  }

  @Test
  void requestsRunSideBySideAndCancellationReachesTheServer() throws IOException {
    Fixture.ready(gateway);
    bridge(gateway.url(), "agent", 20_000);
    request(1, "initialize", HELLO);
    String hang = "{'name':'hang','arguments':{'mark':'%s'},'_meta':{%s'progressToken':'%1$s'}}";
    request(2, "tools/call", hang.formatted("in-session", ""));
    until("/params/progressToken", "in-session");
    request(3, "tools/call", hang.formatted("alone", STATELESS + ","));
    until("/params/progressToken", "alone");

    send("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':2}}");
    send("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':3}}");

    soon()
        .until(
            () -> Fixture.cancelled(gateway, "in-session") && Fixture.cancelled(gateway, "alone"));
    assertThat(heard).noneMatch(message -> message.has("id"));
  }

  @Test
  void requestThatMayHaveArrivedIsNotSentAgain() throws IOException {
    try (ServerSocket dying = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      bridge("http://127.0.0.1:" + dying.getLocalPort(), "agent", 20_000);
      request(1, "tools/call", "{'name':'echo','_meta':{" + STATELESS + "}}");
      try (Socket accepted = dying.accept()) {
        assertThat(accepted.getInputStream().read()).isEqualTo('P');
      }

      assertThat(errorOf(1)).contains("outcome is unknown");
    }
  }

  @Test
  void gatewayThatIsDownIsNamed() throws IOException {
    bridge("http://127.0.0.1:" + Http.freePort(), "agent", 1);
    request(1, "initialize", HELLO);

    assertThat(errorOf(1)).contains("toolgate serve", "TOOLGATE_URL");
  }

  @Test
  void wrongTokenAndBrokenLineEachGetAnError() throws IOException {
    bridge(gateway.url(), "nobody", 20_000);
    send("{'jsonrpc':");
    send("{'params':" + "[".repeat(5000) + "]".repeat(5000) + ",'method':'ping','id':7}");
    request(1, "initialize", HELLO);

    assertThat(Events.take(heard).at("/error/code").asInt()).isEqualTo(-32700);
    assertThat(errorOf(7)).contains("deeper than the limit");
    assertThat(errorOf(1)).contains("TOOLGATE_TOKEN");
  }

  @Test
  void commandWithNoTokenSaysWhatToSet() {
    Peers.Run run = Peers.run(Peers.toolgate("stdio"), Map.of("TOOLGATE_TOKEN", ""), "");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("TOOLGATE_TOKEN");
    assertThat(run.out()).isEmpty();
  }

  private void bridge(String url, String connection, int patienceMillis) throws IOException {
    Pipe pipe = Pipe.open();
    input = Channels.newOutputStream(pipe.sink());
    ByteArrayOutputStream lines =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(int end) {
            heard.add(Json.read(toByteArray()));
            reset();
          }
        };
    Bridge bridge =
        new Bridge(
            URI.create(url + "/mcp"),
            TestGateway.token(connection),
            Duration.ofMillis(patienceMillis),
            new PrintStream(lines),
            new PrintStream(OutputStream.nullOutputStream()));
    running =
        new FutureTask<>(
            () -> {
              bridge.run(Channels.newInputStream(pipe.source()));
              return null;
            });
    new Thread(running).start();
  }

  private void request(int id, String method, String params) throws IOException {
    send("{'jsonrpc':'2.0','id':%d,'method':'%s','params':%s}".formatted(id, method, params));
  }

  private void send(String line) throws IOException {
    input.write((line.replace('\'', '"') + "\r\n").getBytes(UTF_8));
  }

  private String errorOf(int id) {
    return until("/id", String.valueOf(id)).at("/error/message").asText();
  }

  private JsonNode until(String pointer, String value) {
    JsonNode message = Events.take(heard);
    return message.at(pointer).asText().equals(value) ? message : until(pointer, value);
  }
}
