package dev.toolgate.access.admin;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.api;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.name;
import static dev.toolgate.access.Office.ok;
import static dev.toolgate.access.Office.status;
import static dev.toolgate.access.Office.user;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.People;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.config.read.Document;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.Http;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replacing entries through the API: versions, masks, comments and names. */
class EntryVersionsTest {
  static Stream<Arguments> versions() {
    return Stream.of(
        Arguments.of("users", "{'role': 'admin'}", "{'disabled': true}"),
        Arguments.of("groups", "{'members': ['dev']}", "{}"),
        Arguments.of("roles", "{'permissions': ['audit.read']}", "{}"),
        Arguments.of("policies", "{}", "{'deny': ['*.key']}"),
        Arguments.of("connections", "{'policy': 'full'}", "{'policy': 'read-only'}"),
        Arguments.of(
            "servers",
            "{'command': 'a', 'env': {'KEY': 'one'}, 'disabled': true}",
            "{'command': 'a', 'env': {'KEY': 'two'}, 'disabled': true}"),
        Arguments.of(
            "hooks", "{'type': 'push'}", "{'type': 'push', 'contact': 'mailto:a@example.com'}"));
  }

  @ParameterizedTest
  @MethodSource("versions")
  void aStaleChangeNeitherOverwritesNorDeletesNorRevives(
      String section, String first, String second) {
    String route = "/" + section + "/" + name("versioned");
    String stale = api("PUT", route, first, "boss").header("ETag");
    Http.Response shown = api("GET", route, null, "boss");
    assertThat(shown.header("ETag")).isEqualTo(shown.json().path("etag").asText()).isEqualTo(stale);

    String latest = ifMatch("PUT", route, second, "\"other\", " + stale).header("ETag");
    assertThat(latest).isNotEqualTo(stale);
    assertThat(ifMatch("PUT", route, first, stale).status()).isEqualTo(412);
    assertThat(ifMatch("DELETE", route, "", stale).status()).isEqualTo(412);
    assertThat(ifMatch("DELETE", route, "", latest).status()).isEqualTo(204);
    assertThat(ifMatch("PUT", route, first, latest).status()).isEqualTo(412);
    assertThat(ifMatch("PUT", route, first, "*").status()).isEqualTo(412);
    assertThat(status("GET", route, null, "boss")).isEqualTo(404);
  }

  @Test
  void aServersUntouchedMaskKeepsItsValueForTheSameCommand() {
    String name = name("masked");
    String route = "/servers/" + name;
    String entry = "{'command': '%s', 'env': {'KEY': '%s'}, 'disabled': true}";
    ok("PUT", route, entry.formatted("a", "private-value"), "boss");

    assertThat(ok("PUT", route, entry.formatted("a", "********"), "boss").toString())
        .doesNotContain("private-value");
    assertThat(status("PUT", route, entry.formatted("b", "********"), "boss")).isEqualTo(422);
    assertThat(bean(Settings.class).current().servers().get(name).env())
        .containsEntry("KEY", "private-value");
    ok("DELETE", route, null, "boss");
  }

  @Test
  void aMaskedVariableOutlivesANewTokenButNotANewAddress() {
    String route = "/servers/" + name("variables");
    String entry =
        "{'command': 'a', 'env': {'API_URL': '%s', 'API_TOKEN': '%s'%s}, 'disabled': true}";
    ok("PUT", route, entry.formatted("https://a.example", "private-value", ""), "boss");

    ok(
        "PUT",
        route,
        entry.formatted("********", "another-value", ", 'LOG_LEVEL': 'debug'"),
        "boss");
    assertThat(status("PUT", route, entry.formatted("https://b.example", "********", ""), "boss"))
        .isEqualTo(422);
    assertThat(
            status(
                "PUT",
                route,
                entry.formatted("********", "********", ", 'HTTPS_PROXY': 'b.example'"),
                "boss"))
        .isEqualTo(422);
    ok("DELETE", route, null, "boss");
  }

  @Test
  void aPolicysCommentsOutliveOtherChanges() {
    String name = name("noted");
    String user = user("member");
    String typed = "# Why\nmode: manual # all\nofferedTo: [dev, " + user + "]\n";
    ObjectNode entry = (ObjectNode) Document.yaml(Path.of("typed"), typed).json();
    bean(Policies.class).put(actor("boss"), name, entry, typed, Precondition.NONE);

    ok("DELETE", "/users/" + user, null, "boss");
    assertThat(ok("PUT", "/policies/" + name, "{'mode': 'plan'}", "boss").has(Config.TYPED))
        .isFalse();

    assertThat(bean(Settings.class).current().typed(Section.POLICIES, name)).isEqualTo(typed);
  }

  @Test
  void aUserIsGivenOnlyPoliciesThatTheGiverHasAndLosesADeletedOne() {
    String policy = name("given");
    String user = name("invited");
    ok("PUT", "/policies/" + policy, "{}", "boss");
    assertThat(status("PUT", "/users/" + user, "{'policies': ['full']}", "hr")).isEqualTo(403);
    assertThat(status("PUT", "/users/" + user, "{'policies': ['unknown']}", "boss")).isEqualTo(422);
    ok("PUT", "/users/" + user, "{'policies': ['shared']}", "hr");
    ok("PUT", "/users/" + user, "{'policies': ['full', '" + policy + "']}", "boss");
    assertThat(bean(People.class).rights().choices(actor(user))).containsExactly("full", policy);

    ok("DELETE", "/policies/" + policy, null, "boss");
    ok("PUT", "/policies/" + policy, "{}", "boss");
    assertThat(bean(People.class).rights().choices(actor(user))).containsExactly("full");
  }

  @Test
  void aUserAndAGroupCannotComeToShareAName() {
    assertThat(status("PUT", "/users/keepers", "{}", "boss")).isEqualTo(422);
    assertThat(status("PUT", "/groups/dev", "{}", "boss")).isEqualTo(422);
  }

  @Test
  void aStoredPairOfOneNameGivesTheUserNoneOfTheGroupsPolicies() {
    String pair = user("member");
    String policy = name("offered");
    bean(Settings.class)
        .update(
            edit -> edit.put(Section.GROUPS, pair, Json.readObject("{\"members\": [\"dev\"]}")));
    ok("PUT", "/policies/" + policy, "{'offeredTo': ['" + pair + "']}", "boss");
    ok("PUT", "/users/" + pair, "{'email': 'a@example.com'}", "boss");

    assertThat(bean(Settings.class).current().warnings())
        .anyMatch(text -> text.contains("same name"));
    assertThat(bean(People.class).rights().choices(actor("dev"))).contains(policy);
    assertThat(bean(People.class).rights().choices(actor(pair))).isEmpty();
    ok("DELETE", "/groups/" + pair, null, "boss");
    assertThat(bean(People.class).rights().choices(actor(pair))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"application/json", "application/x-www-form-urlencoded", "text/plain"})
  void aBodyIsBoundStrictlyWhateverItsContentType(String type) {
    Map.of(
            "{}",
            200,
            "{'tools': {}}",
            200,
            "{'tools': {'a': 1}}",
            422,
            "{'tool': {}}",
            422,
            "{'tools': {}, 'tools': {}}",
            422,
            "[",
            422)
        .forEach(
            (body, status) ->
                assertThat(
                        send("POST", "/servers/up/accept-tools", body, "Content-Type", type)
                            .status())
                    .as(body)
                    .isEqualTo(status));
  }

  private static Http.Response ifMatch(String method, String route, String body, String etag) {
    return send(method, route, body, "If-Match", etag);
  }

  private static Http.Response send(
      String method, String route, String body, String header, String value) {
    return GATEWAY.send(
        method,
        "/api/v1" + route,
        body.isEmpty() ? null : body.replace('\'', '"'),
        "boss",
        header,
        value);
  }
}
