package dev.toolgate.endpoint.http;

import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.limits.Limits;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";
  private static final String API =
      "GET /api/v1/servers HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
          .formatted(TestGateway.token("boss"));

  private static final TestGateway gateway = Fixture.gateway(Fixture.OLDER);
  private static final Mcp session = Mcp.session(gateway, "agent", "{}");
  private static final String headers = RawSocket.headers(session);
  @AutoClose private RawSocket socket;

  @AfterAll
  static void stop() {
    session.send("DELETE", "").status(); // Cancels the call that hangs.
    gateway.close();
  }

  @BeforeEach
  void connect() throws IOException {
    socket = new RawSocket(gateway);
  }

  @Test
  void pipelinedRequestsForBothKindsOfRouteAreAnsweredInOrder() throws IOException {
    String slow = post(call("test_tool_with_progress", "{}"));
    socket.write(slow + API + post(PING) + API + API + slow + post(PING));

    for (String expected :
        "Done fixture \"result\":{} fixture fixture Done \"result\":{}".split(" ", -1)) {
      assertThat(socket.read().body()).contains(expected);
    }
    assertThat(socket.write(API).read().status()).isEqualTo(200);
    assertThat(socket.write(post(PING)).read().head()).contains("application/json");
  }

  @Test
  void strangerIsChallengedBeforeSendingABodyAndTheSocketStaysUsable() throws IOException {
    RawSocket.Reply reply =
        socket.write("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5\r\n\r\n").read();

    assertThat(reply.status()).isEqualTo(401);
    assertThat(reply.head()).contains("www-authenticate: bearer resource_metadata=");
    assertThat(socket.write("hello" + post(PING)).read().status()).isEqualTo(200);
    assertThat(socket.write(post(PING).replace("agent-", "wrong-")).read().status()).isEqualTo(401);
  }

  @Test
  void foreignHostOrOriginIsForbidden() throws IOException {
    for (String foreign :
        new String[] {"Host: a.example", "Host: localhost\r\nOrigin: http://a.example"}) {
      assertThat(socket.write(post(PING).replace("Host: localhost", foreign)).read().status())
          .isEqualTo(403);
    }
  }

  @Test
  void clientThatExpectsContinueIsToldToGoOnOnlyIfItsBodyIsWanted() throws IOException {
    String expecting =
        "POST /mcp HTTP/1.1\r\n" + headers + "Expect: 100-continue\r\nContent-Length: ";

    assertThat(socket.write(expecting + PING.length() + "\r\n\r\n").head().status()).isEqualTo(100);
    assertThat(socket.write(PING).read().status()).isEqualTo(200);
    RawSocket.Reply refusal =
        socket.write(expecting + (Limits.REQUEST_BYTES + 1) + "\r\n\r\n").read();
    assertThat(refusal.status()).isEqualTo(413);
    assertThat(refusal.head()).contains("connection: close");
  }

  @Test
  void bodyPastTheLimitIsRefusedWhetherOrNotItsLengthIsDeclared() throws IOException {
    String large = call("echo", "{\"text\":\"" + "a".repeat(Limits.REQUEST_BYTES) + "\"}");

    assertThat(socket.write(post(large)).read().body()).contains("16 MiB");
    assertThat(socket.write(chunked(large)).read().status()).isEqualTo(413);
    assertThat(socket.write(post(PING)).read().status()).isEqualTo(200);
  }

  @Test
  void largeBodiesPassWholeBothWays() throws IOException {
    String text = "0123456789".repeat(100_000);
    String body = call("echo", "{\"text\":\"" + text + "\"}");

    assertThat(socket.write(post(body)).read().body().contains(text)).isTrue();
    assertThat(socket.write(chunked(body)).read().body().contains(text)).isTrue();
  }

  @Test
  void streamOverHttp10EndsByClosing() throws IOException {
    RawSocket.Reply reply =
        socket
            .write(post(call("test_tool_with_logging", "{}")).replace("HTTP/1.1", "HTTP/1.0"))
            .read();

    assertThat(reply.head()).contains("text/event-stream").doesNotContain("chunked");
    assertThat(reply.body()).startsWith("event: message\ndata: {").contains("Done");
  }

  @Test
  void longWaitBecomesAStreamOfKeepAlives() throws IOException {
    socket.write(post(call("hang", "{}")));
    tickUntilNews();

    assertThat(socket.head().head()).contains("text/event-stream", "x-accel-buffering: no");
    assertThat(socket.chunk()).isEqualTo(": keep-alive\n\n");
  }

  @Test
  void bodyThatStopsComingIsGivenUp() throws IOException {
    socket.write(post(PING).replace("\"ping\"}", ""));
    tickUntilNews();

    assertThat(socket.read().status()).isEqualTo(408);
  }

  @Test
  void brokenChunkIsAJsonRpcError() throws IOException {
    socket.write("POST /mcp HTTP/1.1\r\n" + headers + "Transfer-Encoding: chunked\r\n\r\nzz\r\n");

    assertThat(socket.read().body()).contains("-32600");
    assertThat(socket.untilClosed()).isEmpty();
  }

  @Test
  void clientThatNeverReadsIsCutOff() throws IOException {
    McpSockets sockets = gateway.bean(McpSockets.class);
    socket.write(post(call("repeat", "{\"text\":\"a\",\"times\":12000000}")));
    soon().until(socket::hasNews);

    soon()
        .until(
            () -> {
              sockets.tick();
              return !sockets.busy();
            });
    assertThat(socket.untilClosed().length()).isLessThan(12_000_000);
  }

  private void tickUntilNews() {
    soon()
        .until(
            () -> {
              gateway.bean(McpSockets.class).tick();
              return socket.hasNews();
            });
  }

  private static String call(String tool, String arguments) {
    return "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"%s\",\"arguments\":%s}}"
        .formatted(tool, arguments);
  }

  private static String post(String body) {
    return "POST /mcp HTTP/1.1\r\n%sContent-Length: %d\r\n\r\n%s"
        .formatted(headers, body.length(), body);
  }

  private static String chunked(String body) {
    return "POST /mcp HTTP/1.1\r\n%sTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
        .formatted(headers, body.length(), body);
  }
}
