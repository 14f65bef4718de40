package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Resume;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestGateway;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A gateway whose servers are used directly, as the gate uses them. JSON takes single quotes. */
final class UpstreamRig implements AutoCloseable {
  final TestGateway gateway;
  final List<Notice> notices = new CopyOnWriteArrayList<>();
  private final Map<String, UpstreamFixture> fixtures = new HashMap<>();

  record Pass(
      String server,
      String method,
      ObjectNode params,
      Resume resume,
      String connection,
      String session,
      Tool tool)
      implements Permit {
    @Override
    public Instance instance() {
      return Instance.ordinary(server);
    }
  }

  UpstreamRig(String yaml) {
    gateway = TestGateway.start(yaml);
    upstreams().listen(notices::add);
  }

  static ObjectNode result(Outcome outcome) {
    assertThat(outcome).isInstanceOf(Outcome.Answered.class);
    Reply reply = ((Outcome.Answered) outcome).reply();
    assertThat(reply).isInstanceOf(Reply.Result.class);
    return ((Reply.Result) reply).result();
  }

  static String text(Outcome outcome) {
    return result(outcome).at("/content/0/text").asText();
  }

  Upstreams upstreams() {
    return gateway.bean(Upstreams.class);
  }

  /** Registers the server, and waits until it is ready or has failed. */
  UpstreamFixture add(String name, UpstreamFixture fixture) {
    fixtures.put(name, fixture);
    add(name, fixture.entry());
    return fixture;
  }

  JsonNode add(String name, ObjectNode entry) {
    Http.Response response = gateway.api("PUT", "/servers/" + name, Json.text(entry));
    assertThat(response.status()).as(response.text()).isEqualTo(200);
    return settled(name);
  }

  JsonNode settled(String name) {
    return soon().until(() -> item(name), item -> !item.path("status").asText().equals("starting"));
  }

  UpstreamFixture fixture(String name) {
    return fixtures.get(name);
  }

  JsonNode item(String name) {
    return gateway.api("GET", "/servers/" + name, null).json();
  }

  Tool tool(String server, String name) {
    return upstreams().catalog().tool("mcp__" + server + "__" + name);
  }

  CompletableFuture<Outcome> send(
      String server, String method, ObjectNode params, Resume resume, FakeClient client) {
    Tool tool = method.equals("tools/call") ? tool(server, params.path("name").asText()) : null;
    return upstreams()
        .forward(
            new Pass(server, method, params, resume, client.connection, client.session, tool),
            client)
        .toFuture()
        .orTimeout(60, TimeUnit.SECONDS);
  }

  Outcome request(String server, String method, String params, String connection) {
    return send(server, method, json(params), null, new FakeClient(connection)).join();
  }

  CompletableFuture<Outcome> call(
      String server, String tool, ObjectNode arguments, FakeClient client) {
    return send(
        server,
        "tools/call",
        Json.object().put("name", tool).set("arguments", arguments),
        null,
        client);
  }

  Outcome call(String server, String tool, ObjectNode arguments) {
    return call(server, tool, arguments, new FakeClient("agent")).join();
  }

  Outcome call(String server, String tool, String arguments) {
    return call(server, tool, json(arguments));
  }

  @Override
  public void close() {
    gateway.close();
    fixtures.values().forEach(UpstreamFixture::close);
  }
}
