package dev.toolgate.access.admin;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.TOTP;
import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.api;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.connection;
import static dev.toolgate.access.Office.link;
import static dev.toolgate.access.Office.name;
import static dev.toolgate.access.Office.ok;
import static dev.toolgate.access.Office.status;
import static dev.toolgate.access.Office.statusOfMe;
import static dev.toolgate.access.Office.user;
import static dev.toolgate.access.Office.userWithCodes;
import static dev.toolgate.testing.TestGateway.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connections;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.People;
import dev.toolgate.access.credential.Accounts;
import dev.toolgate.access.credential.Links;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsersTest {
  @ParameterizedTest
  @CsvSource({
    "boss, owner, 200", "admin, owner, 403", "admin, admin, 200", "hr, admin, 403",
        "hr, auditor, 403",
    "hr, people, 200", "hr, member, 200", "hr, guest, 200", "dev, guest, 403", "visitor, guest, 403"
  })
  void nobodyMakesOrTouchesSomebodyStrongerThanThemselves(String actor, String role, int expected) {
    String route = "/users/" + user(role);
    assertThat(status("PUT", "/users/" + name("new"), "{'role': '" + role + "'}", actor))
        .isEqualTo(expected);
    assertThat(status("POST", route + "/link", null, actor)).isEqualTo(expected);
    assertThat(status("POST", route + "/token", null, actor)).isEqualTo(expected);
    assertThat(status("PUT", route, "{'role': 'guest', 'disabled': true}", actor))
        .isEqualTo(expected);
    assertThat(status("DELETE", route, null, actor)).isEqualTo(expected == 200 ? 204 : expected);
  }

  @Test
  void aManagerGainsNothingThroughRoles() {
    String role = name("role");
    ok("PUT", "/roles/" + role, "{'permissions': ['users.manage']}", "hr");
    String manager = user(role);
    assertThat(
            status(
                "PUT",
                "/roles/" + role,
                "{'permissions': ['users.manage', 'audit.read']}",
                manager))
        .isEqualTo(403);
    assertThat(status("PUT", "/users/" + manager, "{'role': 'admin'}", manager)).isEqualTo(403);
    assertThat(status("DELETE", "/roles/" + role, null, "boss")).as("in use").isEqualTo(409);

    ok("PUT", "/roles/" + role, "{'permissions': ['audit.read']}", "boss");
    assertThat(ok("GET", "/me", null, manager).get("permissions"))
        .isEqualTo(Json.array(List.of("audit.read")));
    assertThat(status("PUT", "/roles/" + role, "{'permissions': []}", "hr")).isEqualTo(403);
    assertThat(status("PUT", "/roles/admin", "{'permissions': []}", "boss")).isEqualTo(409);
  }

  @Test
  void aManagerGainsNoServerThroughGroupsOrTheirMembers() {
    String insider = user("member");
    String group = "/groups/" + name("group");
    ok("PUT", group, "{'members': ['" + insider + "'], 'servers': ['vault']}", "boss");
    assertThat(status("PUT", group, "{'members': ['hr'], 'servers': ['vault']}", "hr"))
        .isEqualTo(403);
    assertThat(status("PUT", "/groups/mine", "{'members': ['dev'], 'servers': ['vault']}", "hr"))
        .isEqualTo(403);
    assertThat(status("POST", "/users/" + insider + "/token", null, "hr")).isEqualTo(403);
    assertThat(
            status(
                "PUT",
                "/users/" + insider,
                "{'totpSecret': '" + TOTP + "', 'disabled': true}",
                "hr"))
        .isEqualTo(403);
    assertThat(status("PUT", "/connections/theirs", "{'user': 'keeper', 'policy': 'shared'}", "hr"))
        .isEqualTo(403);
    assertThat(bean(People.class).reaches("hr", "vault")).isFalse();

    ok("PUT", group, "{'members': [], 'servers': ['vault']}", "hr");
    assertThat(bean(People.class).reaches(insider, "vault")).isFalse();
  }

  @Test
  void aManagerGainsNoPolicyThroughGroupsOrOtherPeoplesConnections() {
    String group = name("group");
    String holder = user("member");
    ok("PUT", "/groups/" + group, "{}", "hr");
    ok(
        "PUT",
        "/policies/" + name("policy"),
        "{'mode': 'auto', 'offeredTo': ['" + group + "']}",
        "boss");
    assertThat(status("PUT", "/groups/" + group, "{'members': ['hr']}", "hr")).isEqualTo(403);
    assertThat(
            status(
                "PUT", "/connections/lent", "{'user': '" + holder + "', 'policy': 'full'}", "hr"))
        .isEqualTo(403);

    ok("PUT", "/connections/" + holder, "{'user': '" + holder + "', 'policy': 'full'}", "boss");
    assertThat(status("POST", "/connections/" + holder + "/token", null, "hr")).isEqualTo(403);
    assertThat(status("POST", "/users/" + holder + "/link", null, "hr")).isEqualTo(403);
    ok("DELETE", "/connections/" + holder, null, "hr");
  }

  @Test
  void disablingEndsConnectionsSessionsAndLinksForGood() {
    String user = user("member");
    String token =
        ok("PUT", "/connections/" + user, "{'user': '" + user + "'}", "boss")
            .path("token")
            .asText();
    ConsoleSessions.Opened session = bean(ConsoleSessions.class).open(user);
    String link = link(user);
    ok("PUT", "/users/" + user, "{'disabled': true}", "boss");
    assertThat(status("GET", "/me", null, user)).isEqualTo(401);
    assertThat(connection(token)).isNull();

    ok("PUT", "/users/" + user, "{}", "boss");
    assertThat(status("GET", "/me", null, user)).isEqualTo(200);
    assertThat(connection(token)).isNull();
    assertThat(statusOfMe(session)).isEqualTo(401);
    assertThat(bean(Links.class).find(link)).isNull();
  }

  @Test
  void theNextHolderOfANameInheritsNothing() {
    String user = userWithCodes("member");
    ok("PUT", "/groups/of-" + user, "{'members': ['" + user + "'], 'servers': ['vault']}", "boss");
    ok("PUT", "/policies/of-" + user, "{'offeredTo': ['" + user + "']}", "boss");
    ok("DELETE", "/users/" + user, null, "boss");
    JsonNode item = ok("PUT", "/users/" + user, "{}", "boss");
    assertThat(item.path("enrolled").asBoolean()).isFalse();
    assertThat(item.get("groups")).isEmpty();
    assertThat(bean(People.class).rights().choices(actor(user))).isEmpty();
    assertThat(status("GET", "/me", null, user)).isEqualTo(401);
  }

  @Test
  void aUserWhoLeavesTheFileLeavesNoCredentialForANamesake() {
    String with = "users:\n  boss: {role: owner, token: ${TOKEN_boss}}\n  alex: {}\n";
    try (TestGateway gateway = TestGateway.start(with)) {
      String token = gateway.api("POST", "/users/alex/token", null).json().path("token").asText();
      gateway.api("PUT", "/connections/laptop", "{\"user\": \"alex\"}");
      assertThat(gateway.bean(Connections.class).byName("laptop")).isNotNull();
      gateway.write(with.replace("  alex: {}\n", ""));
      await()
          .until(() -> gateway.bean(Accounts.class).byTokenHash(Hashes.sha256Hex(token)) == null);
      gateway.write(with);
      await().until(() -> gateway.bean(People.class).find("alex") != null);
      assertThat(gateway.bean(Connections.class).byName("laptop")).isNull();
    }
  }

  @Test
  void secretsAreInNoReplyAndNotOnDisk() {
    String user = userWithCodes("member");
    String given = token(name("given"));
    JsonNode made = ok("PUT", "/connections/" + user, "{'token': '" + given + "'}", "boss");
    assertThat(connection(given).name()).isEqualTo(user);
    String replies =
        made
            + api("GET", "/users?limit=1000", null, "boss").text()
            + api("GET", "/connections?limit=1000", null, "boss").text();
    assertThat(replies)
        .contains(user)
        .doesNotContain(TOTP, given, token("boss"), token(user), Hashes.sha256Hex(given));
    for (String file : List.of("toolgate.db", "toolgate.db-wal")) {
      // In another process, since closing the file in this one would release SQLite's locks.
      Peers.Run grep =
          Peers.run(
              "grep",
              "-cF",
              "-e",
              TOTP,
              "-e",
              given,
              "-e",
              token(user),
              GATEWAY.dir().resolve("data/" + file).toString());
      assertThat(grep.out().strip()).isEqualTo("0");
    }
    assertThat(GATEWAY.audited("admin_change", "set the user " + user).at("/detail/by").asText())
        .isEqualTo("boss");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "PUT | /users/dev | {} | 409",
        "DELETE | /groups/keepers | | 409",
        "PUT | /policies/full | {} | 409",
        "DELETE | /connections/laptop | | 409",
        "DELETE | /users/nobody | | 404",
        "GET | /groups/nothing | | 404",
        "POST | /users/nobody/link | | 404",
        "PUT | /users/bad | {'role': 'wizard'} | 422",
        "PUT | /users/bad | {'rol': 'member'} | 422",
        "PUT | /users/bad | {'token': 'laptop-0123456789abcdef0123456789abcdef'} | 422",
        "PUT | /users/bad%0A | {} | 422",
        "PUT | /users/bad%00 | {'role': 'member'} | 422",
        "PUT | /users/bad | [] | 422",
        "PUT | /groups/bad | {'members': ['nobody']} | 422",
        "PUT | /policies/bad | {'mode': 'sometimes'} | 422",
        "PUT | /connections/bad | {'user': 7} | 422",
        "PUT | /connections/bad | {'user': 'nobody'} | 422",
        "PUT | /connections/bad | {'scopes': ['all']} | 422",
        "PUT | /connections/bad | {'selfMade': false} | 422"
      })
  void aWrongRequestGetsItsProblem(String method, String route, String body, int expected) {
    Http.Response response = api(method, route, body, "boss");
    assertThat(response.status()).as(response.text()).isEqualTo(expected);
    assertThat(response.json().path("detail").asText()).isNotBlank();
  }

  @Test
  void theNextHolderOfANameSeesNoneOfItsRequests() {
    String user = user("member");
    String client = name("client");
    ok(
        "PUT",
        "/connections/" + client,
        "{'user': '%s', 'token': '%s'}".formatted(user, token(client)),
        "boss");
    await().until(() -> ok("GET", "/servers/up", null, "boss").path("toolCount").asInt() > 0);
    String request = "/approvals/" + GATEWAY.client(client).pending("mcp__up__echo", "{}");
    ok("GET", request, null, user);

    ok("DELETE", "/users/" + user, null, "hr");
    ok("PUT", "/users/" + user, "{'token': '" + token(user) + "'}", "hr");
    assertThat(status("GET", request, null, user)).isEqualTo(404);
    assertThat(ok("GET", request, null, "boss").path("status").asText()).isEqualTo("expired");
  }
}
