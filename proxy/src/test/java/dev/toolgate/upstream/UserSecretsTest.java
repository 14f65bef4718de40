package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import dev.toolgate.testing.WebStandIn;
import dev.toolgate.upstream.credential.UserSecrets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Each user's own secret for a server. */
class UserSecretsTest {
  private static final List<String> USERS =
      IntStream.range(0, 12).mapToObj(n -> "user" + n).toList();

  @AutoClose private static AccountServer accounts;
  @AutoClose private static UpstreamRig rig;
  private static TestGateway gateway;

  private static String yaml(String more) {
    return "users:\n  boss: {role: owner, token: ${TOKEN_boss}}\n  guest: {role: guest, token: ${TOKEN_guest}}\n"
        + more
        + USERS.stream()
            .map(user -> "  U: {role: member, token: ${TOKEN_U}}\n".replace("U", user))
            .collect(Collectors.joining())
        + "connections:\n  careful: {user: user0, policy: careful, token: ${TOKEN_careful}}\n"
        + USERS.stream()
            .map(
                user ->
                    "  of-U: {user: U, policy: full, token: ${TOKEN_of-U}}\n".replace("U", user))
            .collect(Collectors.joining())
        + "policies:\n  careful: {mode: default}\n";
  }

  @BeforeAll
  static void start() throws IOException {
    accounts = new AccountServer();
    rig = new UpstreamRig(yaml(""));
    gateway = rig.gateway;
  }

  private static void keyed(String name, String url) {
    rig.add(
        name,
        json("{'url':'%s','headers':{'Authorization':'%s {{secret.key}}'}}".formatted(url, name)));
  }

  private static Http.Response store(String server, String user, String value) {
    return gateway.api(
        "PUT",
        "/me/secrets/" + server + "/key",
        Json.text(Json.object().put("value", value)),
        user);
  }

  private static List<String> sealed(String column, String value) {
    return gateway.select(
        String.class, "SELECT sealed FROM user_secrets WHERE " + column + " = ?", value);
  }

  @Test
  void noRequestOfConcurrentUsersCarriesAnothersCredentialOrSession() {
    keyed("busy", accounts.url());
    Function<String, Callable<List<String>>> agent =
        user ->
            () -> {
              TestClient client = gateway.client("of-" + user);
              List<CompletableFuture<JsonNode>> calls = new ArrayList<>();
              for (int round = 0; round < 3; round++) {
                // Each round replaces the secret while the last one's calls are under way.
                store("busy", user, "key" + round + "-of-" + user + "-end");
                for (int n = 0; n < 5; n++) {
                  calls.add(
                      client.callAsync(
                          "mcp__busy__who", "{\"user\":\"" + user + "\",\"round\":" + round + "}"));
                }
              }
              List<String> own =
                  calls.stream()
                      .map(CompletableFuture::join)
                      .map(result -> TestClient.decision(result).path("status").asText("ran"))
                      .toList();
              assertThat(own.subList(10, 15))
                  .as("the calls with the last secret")
                  .containsOnly("ran");
              return own;
            };
    List<String> statuses =
        Flux.fromIterable(USERS)
            .flatMap(
                user ->
                    Mono.fromCallable(agent.apply(user)).subscribeOn(Schedulers.boundedElastic()))
            .flatMapIterable(each -> each)
            .collectList()
            .block();

    assertThat(statuses).isSubsetOf("ran", "upstream_unavailable");
    assertThat(accounts.received("busy", "tools/call"))
        .hasSize(Collections.frequency(statuses, "ran"))
        .allSatisfy(
            call ->
                assertThat(call.account())
                    .endsWith("-of-" + call.params().at("/arguments/user").asText() + "-end"));
    assertThat(
            accounts.received.stream()
                .filter(each -> each.session() != null)
                .collect(
                    Collectors.groupingBy(
                        AccountServer.Received::session,
                        Collectors.mapping(AccountServer.Received::account, Collectors.toSet())))
                .values())
        .allSatisfy(inOneSession -> assertThat(inOneSession).hasSize(1));
  }

  @Test
  void aToolIsNotCalledUnknownWhileItsFirstListIsNotYetInTheCatalog() {
    keyed("unpinned", accounts.url());
    store("unpinned", "user0", "the-key-of-user0");
    TestClient client = gateway.client("of-user0");

    String refusePins =
        "CREATE TRIGGER broken BEFORE INSERT ON tool_pins BEGIN SELECT RAISE(ABORT, 'no'); END";
    gateway.execute(refusePins);
    try {
      assertThat(client.status("mcp__unpinned__who", "{}")).isEqualTo("upstream_unavailable");
    } finally {
      gateway.execute("DROP TRIGGER broken");
    }

    assertThat(client.status("mcp__unpinned__who", "{}")).isEqualTo("ran");
  }

  @Test
  void withoutTheirOwnSecretAUserIsSentToTheConsoleBeforeAnyoneIsAsked() {
    keyed("locked", accounts.url());
    TestClient careful = gateway.client("careful");
    assertThat(careful.status("mcp__locked__who", "{}")).isEqualTo("sign_in_required");
    store("locked", "user1", "the-key-of-another");
    assertThat(gateway.client("of-user1").status("mcp__locked__who", "{}")).isEqualTo("ran");

    JsonNode decision = TestClient.decision(careful.call("mcp__locked__who", "{}"));
    assertThat(decision.path("status").asText()).isEqualTo("sign_in_required");
    assertThat(decision.path("url").asText()).endsWith("/servers/locked");
    assertThat(gateway.api("GET", "/approvals", null).text()).doesNotContain("locked");
    assertThat(accounts.received("locked", "tools/call")).hasSize(1);
    gateway.audited("call_finished", "user0 has not stored the secret key");

    store("locked", "user0", "the-key-of-user0");
    careful.pending("mcp__locked__who", "{}");
    assertThat(gateway.api("DELETE", "/me/secrets/locked/key", null, "user1").status())
        .isEqualTo(204);
    assertThat(gateway.client("of-user1").status("mcp__locked__who", "{}"))
        .isEqualTo("sign_in_required");
    soon().until(() -> !accounts.received("the-key-of-another", "DELETE").isEmpty());
  }

  @Test
  void aRefusedSecretIsItsUsersTroubleAlone() {
    keyed("strict", accounts.url());
    store("strict", "user0", "a-revoked-key-0");
    assertThat(gateway.client("of-user0").status("mcp__strict__who", "{}"))
        .isEqualTo("sign_in_required");
    assertThat(rig.item("strict").path("status").asText()).isEqualTo("idle");
    assertThat(rig.item("strict").at("/instances/0/user").asText()).isEqualTo("user0");
    assertThat(gateway.api("GET", "/servers/strict", null, "user1").json().path("instances"))
        .isEmpty();

    store("strict", "user0", "a-working-key-0");
    assertThat(gateway.client("of-user0").status("mcp__strict__who", "{}")).isEqualTo("ran");
  }

  @Test
  void aSecretIsSealedMaskedAndSurvivesARestart() {
    keyed("masked", accounts.url());
    store("masked", "user0", " private-value-0 ");
    store("masked", "user1", "masked word");
    gateway.restart();

    assertThat(TestClient.text(gateway.client("of-user0").call("mcp__masked__who", "{}")))
        .isEqualTo("masked [secret]");
    assertThat(accounts.received("masked private-value-0", "tools/call")).hasSize(1);
    assertThat(
            TestClient.text(
                gateway
                    .client("of-user1")
                    .call("mcp__masked__who", "{\"note\":\"private-value-0\"}")))
        .isEqualTo("masked [secret]");
    assertThat(gateway.bean(Redactor.class).mask("a masked word"))
        .as("no member can blank words for others")
        .isEqualTo("a masked word");
    assertThat(gateway.api("GET", "/me/secrets", null, "user0").text())
        .contains("{\"server\":\"masked\",\"name\":\"key\",\"stored\":true}");
    assertThat(
            Stream.of("/audit?limit=1000", "/servers/masked")
                .map(route -> gateway.api("GET", route, null).text()))
        .noneMatch(text -> text.contains("private-value"));
    assertThat(sealed("server", "masked"))
        .hasSize(2)
        .noneMatch(text -> text.contains("private-value"));
  }

  @Test
  void aSecretDoesNotFollowItsEntryToAnotherAddressAndGoesWithIt() {
    keyed("moving", accounts.url());
    store("moving", "user0", "bound-to-the-first");
    keyed("moving", accounts.url() + "/elsewhere");
    assertThat(gateway.client("of-user0").status("mcp__moving__who", "{}"))
        .isEqualTo("sign_in_required");
    assertThat(accounts.received("bound-to-the-first", "initialize")).isEmpty();

    gateway.api("DELETE", "/servers/moving", null);
    assertThat(sealed("server", "moving")).isEmpty();
  }

  @Test
  void aChatSendersSecretIsMaskedInTheirCallsProgress() {
    try (WebStandIn chat = new WebStandIn(request -> request.send(503, ""))) {
      ObjectNode entry = UpstreamFixture.stdio("2025-06-18", "").entry();
      entry.withObjectProperty("env").put("KEY", "{{secret.key}}");
      rig.add("chatty", entry);
      store("chatty", "boss", "three plain words");
      gateway.api(
          "PUT",
          "/hooks/team",
          Json.text(
              json(
                  "{'type':'telegram','baseUrl':'%s','token':'1:bot','chat':1,'people':{'7':'boss'}}"
                      .formatted(chat.url("")))));
      Http.Response made =
          gateway.api(
              "PUT",
              "/connections/bot",
              "{\"user\":\"user0\",\"policy\":\"full\",\"channel\":\"team\"}");
      assertThat(made.status()).as(made.text()).isLessThan(300);
      TestClient bot =
          new TestClient(gateway.url(), made.json().path("token").asText(), "Toolgate-Sender", "7");
      String events =
          bot.post(
                  Json.text(
                      json(
                          "{'jsonrpc':'2.0','id':9,'method':'tools/call','params':{'name':'mcp__chatty__slow','arguments':{'text':'three plain words','ms':50},'_meta':{'progressToken':1}}}")))
              .text();
      assertThat(events)
          .contains("notifications/progress", "[secret]")
          .doesNotContain("three plain words");
    } finally {
      Stream.of("/connections/bot", "/hooks/team", "/servers/chatty")
          .forEach(route -> gateway.api("DELETE", route, null));
    }
  }

  @Test
  void theTokensInASecretThatIsNoneAreMaskedForEveryone() {
    keyed("mixed", accounts.url());
    store("mixed", "user0", "Token /q7Lm20xZ$plain&r4T9vv1");
    Redactor redactor = gateway.bean(Redactor.class);
    soon()
        .until(
            () ->
                redactor
                    .maskOwn("Token q7Lm20xZ plain r4T9vv1")
                    .equals("Token [secret] plain [secret]"));
  }

  @Test
  void secretsAreDeletedWithTheirUser() {
    keyed("left", accounts.url());
    gateway.write(yaml("  leaver: {role: member, token: ${TOKEN_leaver}}\n"));
    soon().until(() -> store("left", "leaver", "the-leavers-key").status() == 204);

    gateway.write(yaml(""));
    soon().until(() -> sealed("user_name", "leaver").isEmpty());
    ServerConfig server = gateway.bean(Settings.class).current().servers().get("left");
    soon().until(() -> gateway.bean(UserSecrets.class).find(server, "leaver", "key") == null);
  }

  @Test
  void whatCannotBeASecretIsRefusedWithoutBeingQuoted() {
    keyed("picky", accounts.url());
    for (String value :
        List.of(
            "hush\r\nX-Admin: 1",
            "hush\n",
            "hush\0",
            "hush\u2028x",
            "hush\u20ac",
            " ",
            "hush1",
            "hush".repeat(3000))) {
      Http.Response refused = store("picky", "user0", value);
      assertThat(refused.status()).as(refused.text()).isEqualTo(422);
      assertThat(refused.text()).doesNotContain("hush");
    }
    assertThat(store("picky", "guest", "a-fine-value").status()).isEqualTo(404);
    assertThat(store("nowhere", "user0", "a-fine-value").status()).isEqualTo(404);
    assertThat(
            gateway
                .api("PUT", "/me/secrets/picky/other", "{\"value\":\"a-fine-value\"}", "user0")
                .text())
        .contains("only these secrets: key");
    assertThat(sealed("server", "picky")).isEmpty();
  }
}
