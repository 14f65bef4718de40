package dev.toolgate.endpoint.notice;

import static dev.toolgate.endpoint.peer.Fixture.WATCHED;
import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.json.Json;
import dev.toolgate.testing.TestGateway;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NoticeTest {
  private static final String URI = "{'uri':'" + WATCHED + "'}";
  private static final String UPDATED = "notifications/resources/updated";
  private static final String TOOLS_CHANGED = "notifications/tools/list_changed";

  @AutoClose private static final TestGateway gateway = Fixture.gateway(Fixture.OLDER);

  @Test
  void changedListIsAnnouncedOnlyToThoseWhoReachItsServer() {
    Mcp agent = session("agent");
    Mcp outsider = session("outsider");
    Events heard = agent.listen();
    Events unconcerned = outsider.listen();

    agent.call("test_trigger_tool_change").result();

    assertThat(method(heard.next())).isEqualTo(TOOLS_CHANGED);
    assertThat(allOf(outsider, unconcerned)).isEmpty();
  }

  @Test
  void changeMadeWhileThereWasNoStreamIsAnnouncedOnTheNext() {
    Mcp agent = session("agent");
    String before = Json.text(agent.request("prompts/list", "{}").result());
    agent.call("test_trigger_prompt_change").result();
    soon().until(() -> !Json.text(agent.request("prompts/list", "{}").result()).equals(before));

    assertThat(method(agent.listen().next())).isEqualTo("notifications/prompts/list_changed");
  }

  @Test
  void updateReachesSubscribersAloneAndTheLastToLeaveUnsubscribes() {
    Mcp subscriber = session("agent");
    Mcp bystander = session("agent");
    Events heard = subscriber.listen();
    Events unconcerned = bystander.listen();
    subscriber.request("resources/subscribe", URI).result();
    subscriber.request("resources/subscribe", URI).result();
    Events stateless = listen("agent");
    JsonNode subscription = stateless.next().at("/params/_meta");

    bystander.request("resources/unsubscribe", URI).result();
    bystander.call("touch", URI).result();

    assertThat(heard.next().get("params")).isEqualTo(json(URI));
    assertThat(stateless.next().get("params")).isEqualTo(json(URI).set("_meta", subscription));
    assertThat(allOf(bystander, unconcerned)).isEmpty();
    stateless.close();
    subscriber.call("touch", URI).result();
    assertThat(method(heard.next())).isEqualTo(UPDATED);
    subscriber.request("resources/unsubscribe", URI).result();
    soon().until(() -> !Fixture.watching(gateway));
  }

  @Test
  void resourceThatTheGateRefusesIsNotAgreedTo() {
    try (Events stream = listen("outsider")) {
      assertThat(stream.next().at("/params/notifications")).isEqualTo(json("{}"));
    }
  }

  @Test
  void logOfNoRequestReachesThoseWhoSetALevelAndReachItsServer() {
    List<Mcp> clients = List.of(session("agent"), session("other"), session("outsider"));
    clients.get(0).request("logging/setLevel", "{'level':'warning'}").result();
    clients.get(2).request("logging/setLevel", "{'level':'debug'}").result();
    List<Events> streams = clients.stream().map(Mcp::listen).toList();

    clients.get(0).call("log_later", "{'levels':['info','error']}").result();

    assertThat(streams.get(0).next().at("/params/level").asText()).isEqualTo("error");
    assertThat(allOf(clients.get(1), streams.get(1))).isEmpty();
    assertThat(allOf(clients.get(2), streams.get(2))).isEmpty();
  }

  @Test
  void sessionAndItsSubscriptionsSurviveARestart() {
    Mcp client = session("agent");
    client.request("resources/subscribe", URI).result();
    gateway.restart();
    Events stream = client.listen();
    soon().until(() -> Fixture.watching(gateway));

    client.call("touch", URI).result();

    soon().until(() -> method(stream.next()).equals(UPDATED));
    allOf(client, stream);
    soon().until(() -> !Fixture.watching(gateway));
  }

  @Test
  void editedConnectionIsToldAndARevokedOneIsCutOff() {
    String yaml = Fixture.yaml(Fixture.OLDER);
    Events edited = session("careful").listen();
    Events revoked = session("other").listen();
    Events call = session("other").call("hang", "{'mark':'revoked'}");
    call.next();

    gateway.write(yaml.replace("policy: careful", "policy: free").replaceAll("  other: .*\n", ""));

    assertThat(method(edited.next())).isEqualTo(TOOLS_CHANGED);
    assertThat(revoked.last().has("error")).isTrue();
    JsonNode cutOff = call.last();
    assertThat(cutOff.at("/error/message").asText()).contains("revoked");
    assertThat(cutOff.hasNonNull("id")).isTrue();
    soon().until(() -> Fixture.cancelled(gateway, "revoked"));
    gateway.write(yaml);
    soon().until(() -> Mcp.bare(gateway, "other").send("GET", "").status() != 401);
  }

  private static Mcp session(String connection) {
    return Mcp.session(gateway, connection, "{}");
  }

  private static Events listen(String connection) {
    return Mcp.stateless(gateway, connection, "{}")
        .request(
            "subscriptions/listen",
            "{'notifications':{'resourceSubscriptions':['" + WATCHED + "']}}");
  }

  /** Ends the session, and so its stream. */
  private static List<JsonNode> allOf(Mcp client, Events stream) {
    client.send("DELETE", "").status();
    return stream.rest();
  }

  private static String method(JsonNode message) {
    return message.path("method").asText();
  }
}
