package dev.toolgate.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.approval.ApprovalView;
import dev.toolgate.approval.Approvals;
import dev.toolgate.config.read.Document;
import dev.toolgate.console.view.PolicyHelp;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestGateway;
import io.micronaut.http.HttpMethod;
import io.micronaut.web.router.Router;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each of the console's routes answers to whom. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsoleRoutesTest {
  private static final List<String> USERS =
      List.of(
          "boss", "admin", "dev", "guest", "approvals", "audit", "servers", "policies", "users");

  /**
   * Each route, and who it serves besides owners and admins. {@code dev} made the request and
   * connection.
   */
  private static final String TABLE =
      """
      GET /assets/{name:.+}: anyone
      GET /sign-in: anyone
      GET /sign-in/options: anyone
      POST /sign-in: anyone
      POST /sign-in/provider: anyone
      GET /sign-in/callback: anyone
      POST /sign-in/callback: anyone
      GET /enrol/{secret}: anyone
      GET /enrol/{secret}/options: anyone
      POST /enrol/{secret}: anyone
      GET /: all
      GET /inbox/waiting: all
      GET /inbox/proof: all
      GET /inbox/card: dev approvals
      GET /approvals: all
      GET /approvals/{id}: dev approvals
      GET /allowances: all
      GET /account: all
      GET /account/proof-options: all
      GET /account/passkey-options: all
      POST /account/passkeys: proof
      POST /account/passkeys/remove: proof
      GET /account/authenticator: all
      POST /account/authenticator: all
      POST /account/authenticator/remove: proof
      POST /account/password: all
      POST /account/token: proof
      POST /account/sign-out: all
      GET /oauth/authorize: all
      POST /oauth/authorize: all
      GET /connect: all
      POST /connect: all
      GET /connections: all
      GET /forms/connection: all
      POST /forms/connection: dev users
      POST /connections/{name}/token: dev users
      GET /servers: all
      GET /servers/{name}: dev approvals audit servers policies users
      POST /servers/{name}/accept: servers
      POST /servers/{name}/secrets: all
      GET /forms/server: servers
      POST /forms/server: servers
      GET /forms/import: servers
      POST /forms/import: servers
      GET /policies: all
      GET /forms/policy: policies
      POST /forms/policy: policies
      POST /forms/replay: nobody
      GET /suggestions: nobody
      POST /forms/trial: policies
      GET /people: users
      POST /people/{name}/link: users
      GET /forms/user: users
      POST /forms/user: users
      GET /forms/group: users
      POST /forms/group: users
      GET /forms/role: users
      POST /forms/role: users
      GET /hooks: nobody
      GET /forms/hook: nobody
      POST /forms/hook: nobody
      GET /audit: audit
      GET /audit/verify: audit
      """;

  private final Map<String, String> table = new TreeMap<>();
  @AutoClose private FakeUpstream upstream;
  @AutoClose private TestGateway gateway;
  private String request;
  private int names;

  @BeforeAll
  void start() {
    TABLE.lines().map(line -> line.split(": ")).forEach(row -> table.put(row[0], row[1]));
    upstream = new FakeUpstream();
    gateway =
        TestGateway.start(
            "mcpServers:\n  fake: "
                + upstream.entry()
                + "\n"
                + """
            roles: {a: [approvals.decide], b: [audit.read], c: [servers.manage], d: [policies.manage], e: [users.manage]}
            users:
              boss: {role: owner, token: ${TOKEN_boss}}
              admin: {role: admin}
              dev: {role: member, token: ${TOKEN_dev}}
              guest: {role: guest}
              newcomer: {role: member}
              approvals: {role: a}
              audit: {role: b}
              servers: {role: c}
              policies: {role: d}
              users: {role: e}
            policies:
              coding: {offeredTo: [dev, users], deny: ["/srv/hidden"], approval: {secondFactor: optional}}
            """);
    gateway.api("PUT", "/connections/own", "{\"policy\": \"coding\"}", "dev");
    request = gateway.client("coding").pending("mcp__fake__echo", "{}");
  }

  @Test
  void everyRouteIsInTheTable() {
    assertThat(
            gateway
                .bean(Router.class)
                .uriRoutes()
                .filter(
                    route -> route.getDeclaringType().getPackage().equals(Pages.class.getPackage()))
                .filter(route -> route.getHttpMethod() != HttpMethod.HEAD)
                .map(route -> route.getHttpMethod() + " " + route.getUriMatchTemplate())
                .distinct())
        .containsExactlyInAnyOrderElementsOf(table.keySet());
  }

  @Test
  void eachRoleIsServedOnlyWhatIsForIt() {
    List<String> wrong = new ArrayList<>();
    table.forEach(
        (route, who) -> {
          for (String user : who.equals("anyone") ? List.<String>of() : USERS) {
            boolean expected =
                !who.equals("proof")
                    && (who.equals("all") || ("boss admin " + who + " ").contains(user + " "));
            int status = send(route, gateway.signedIn(user)).status();
            if (status >= 500 || status == 401 || expected == (status == 403 || status == 404)) {
              wrong.add(route + " answered " + user + " with " + status);
            }
          }
        });
    assertThat(wrong).isEmpty();
  }

  @Test
  void withoutASessionNoTokenOpensAnything() {
    table.forEach(
        (route, who) -> {
          if (!who.equals("anyone")) {
            assertThat(send(route).status()).as(route).isEqualTo(401);
            for (String holder : List.of("coding", "boss")) {
              assertThat(
                      send(route, "Authorization", "Bearer " + TestGateway.token(holder)).status())
                  .as(route)
                  .isEqualTo(401);
            }
          }
        });
  }

  @Test
  void theCookieAloneNeitherReadsNorChangesAnything() {
    String cookie = gateway.signedIn("boss")[1];
    String loader = send("GET /", "Cookie", cookie, "Accept", "text/html").text();
    assertThat(loader).contains("loader.js").doesNotContain("boss", request);
    table.forEach(
        (route, who) -> {
          if (route.startsWith("POST") || !who.equals("anyone")) {
            assertThat(send(route, "Cookie", cookie).text())
                .as(route)
                .containsAnyOf("CSRF", "own page");
          }
          if (route.startsWith("GET") && !who.equals("anyone")) {
            assertThat(send(route, "Cookie", cookie, "Accept", "text/html").text())
                .as(route)
                .isEqualTo(loader);
            assertThat(send(route, "Cookie", cookie, ConsoleSessions.CSRF_HEADER, "guess").status())
                .as(route)
                .isEqualTo(401);
          }
        });
  }

  @Test
  void aBrowserIsSentToSignInAndNeverOnToAnotherSite() {
    assertThat(
            Http.send("GET", gateway.url() + "/audit?text=a%20b", null, "Accept", "text/html")
                .header("Location"))
        .isEqualTo("/sign-in?next=%2Faudit%3Ftext%3Da%2520b");
    ConsoleSessions.Opened session = gateway.bean(ConsoleSessions.class).open("boss");
    assertThat(
            Stream.of(
                    "/audit?text=a",
                    "//example.com",
                    "/\\example.com",
                    "/\t/example.com",
                    "https://example.com",
                    "")
                .map(
                    next ->
                        Json.read(SignInPages.enter(session, next).body()).path("url").asText()))
        .containsExactly("/audit?text=a", "/", "/", "/", "/", "/");
  }

  @Test
  void pagesAndRefusalsCarryTheSecurityHeaders() {
    for (String path : List.of("/sign-in", "/", "/nowhere", "/assets/console.js", "/api/v1/me")) {
      Http.Response response = Http.send("GET", gateway.url() + path, null);
      assertThat(response.header("Content-Security-Policy"))
          .as(path)
          .contains("default-src 'none'", "frame-ancestors 'none'")
          .doesNotContain("unsafe");
      assertThat(response.header("Referrer-Policy")).isEqualTo("same-origin");
    }
  }

  @Test
  void aMemberIsShownNoAdministrationAndNoHiddenPath() {
    assertThat(send("GET /policies", gateway.signedIn("dev")).text())
        .contains("coding")
        .doesNotContain("/srv/hidden", "/people", "/audit", "/hooks", "/forms/");
    assertThat(send("GET /policies", gateway.signedIn("boss")).text())
        .contains("/srv/hidden", "/people", "/audit", "/hooks");
    assertThat(send("GET /", gateway.signedIn("audit")).text()).doesNotContain(request);
  }

  @Test
  void aCallTooLongForTheInboxIsAllowedOnlyOnItsOwnPage() {
    String id =
        gateway
            .client("coding")
            .pending("mcp__fake__echo", "{\"text\": \"" + "word ".repeat(1000) + "the end\"}");

    assertThat(get("/inbox/card?id=" + id))
        .contains("too long to show")
        .doesNotContain("data-allow");
    assertThat(get("/approvals/" + id)).contains("word the end", "data-allow");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run|command|mysql -phunter2x9 db; mytool {a..z}{a..z}{a..f}|0",
        "echo|text|https://me:hunter2x9@example.com |300000"
      })
  void aLargeRequestIsListedByItsMaskedBeginning(String tool, String key, String start, int words) {
    String arguments = Json.text(Json.object().put(key, start + " word".repeat(words)));
    String id = gateway.client("coding").pending("mcp__fake__" + tool, arguments);
    Approvals approvals = gateway.bean(Approvals.class);
    ApprovalView listed = approvals.listed(approvals.find(id));

    assertThat(Json.text(listed.toJson()).length()).isLessThan(20_000);
    assertThat(get("/inbox/card?id=" + id))
        .contains("too long to show", start.substring(0, 8))
        .doesNotContain("data-allow", "hunter2x9");
    assertThat(get("/approvals/" + id)).contains("data-allow").doesNotContain("hunter2x9");
  }

  @Test
  void theAuditPageShowsAnExcerptWithTheLengthAndHashOfTheWhole() {
    String arguments = "{\"text\":\"" + "bulk ".repeat(20_000) + "\",\"tag\":\"excerpted\"}";
    gateway.client("coding").pending("mcp__fake__echo", arguments);

    assertThat(get("/audit?text=excerpted"))
        .contains("[cut]", "This is an excerpt", "100,029 bytes", Hashes.sha256Hex(arguments))
        .doesNotContain("The export has them");
  }

  @Test
  void aCallTooLongForAPageIsShownInPartsThatSaySo() {
    String id =
        gateway
            .client("coding")
            .pending("mcp__fake__echo", "{\"text\": \"" + "word ".repeat(120_000) + "the end\"}");

    assertThat(get("/approvals/" + id))
        .contains("part 1 of 2", "?part=2")
        .doesNotContain("the end");
    assertThat(get("/approvals/" + id + "?part=2")).contains("part 2 of 2", "word the end");
  }

  private String pageOfHeld(String command) {
    String arguments = Json.text(Json.object().put("command", command));
    return get("/approvals/" + gateway.client("coding").pending("mcp__fake__run", arguments));
  }

  @Test
  void sqlIsShownAsItsOperationsAndTables() {
    String command = "psql -c 'delete from \"<b>\" where id = 1' -f more.sql";
    assertThat(pageOfHeld(command))
        .containsSubsequence(
            "<h3>SQL</h3>", ">delete<", "<code>&lt;b&gt;</code>", "may run more SQL");
  }

  @Test
  void aCommandIsShownInItsPartsWithWhatEachTouches() {
    String command = "cd /srv/app && sort < in.txt | tee '<a\n' && sh -c 'rm old.log'";
    assertThat(pageOfHeld(command))
        .containsSubsequence(
            "<code>/srv/app</code><small>cwd<",
            "<code>&lt;in.txt</code><small>read<",
            "<code>&lt;a<mark>‹U+000A›</mark></code><small>write<",
            "<code>old.log</code><small>delete<",
            "Touches",
            "/srv/app/old.log");
  }

  @Test
  void aBuiltInCallIsShownAsItsClientsAndCanBeTried() {
    String payload =
        """
      {"cwd": "/srv/app", "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "make deploy"}}
      """;
    String held = gateway.send("POST", "/client/codex", payload, "coding").text();
    String id = held.replaceFirst(".*Request (\\w+).*", "$1");

    assertThat(get("/approvals/" + id))
        .contains("<code>Bash</code> built into <strong>codex<", "Run a command", "/srv/app");
    assertThat(get("/audit")).contains("builtin › Bash");
    assertThat(get("/policies")).contains("builtin__apply_patch");
    assertThat(
            post(
                    "/forms/trial",
                    "policy=coding&action=builtin__Read&value=%7B%22file_path%22:%22/srv/.env%22%7D",
                    "boss")
                .text())
        .contains("Denied", "builtin__Read");
  }

  @Test
  void paddingHidesNoPartOfACommand() {
    String command = "ls" + " x".repeat(60) + "\n \t".repeat(80) + "\n touch b\n\nls";
    assertThat(pageOfHeld(command))
        .contains("x\n<mark>‹80 blank lines›</mark>\n touch b\n\nls", "and 11 more words");
  }

  @Test
  void pastingAddsTheServersThatItMayAndSaysWhichItDidNot() {
    String url = Json.read(upstream.entry()).path("url").asText();
    String json =
        "{\"mcpServers\": {\"pasted\": {\"url\": \"%1$s\"}, \"fake\": {\"url\": \"%1$s\"}, \"bad\": {\"url\": \"nowhere\"}, \"odd\": 5, \"local\": {\"command\": \"true\"}}}"
            .formatted(url);

    assertThat(post("/forms/import", "text=" + URLEncoder.encode(json, UTF_8), "servers").text())
        .contains(
            "1 server added",
            "fake: not added",
            "bad: not added. url: expected",
            "odd: not added",
            "local: not added");
    assertThat(gateway.bean(Settings.class).current().servers())
        .containsKey("pasted")
        .doesNotContainKey("local");
  }

  @Test
  void aFormForANewEntryDoesNotReplaceOne() {
    assertThat(post("/forms/group", "name=team&members=dev", "boss").status()).isEqualTo(204);
    assertThat(post("/forms/group", "name=team", "boss").status()).isEqualTo(409);
    assertThat(gateway.bean(Settings.class).current().groups().get("team").members())
        .containsExactly("dev");
  }

  @Test
  void aMistakeIsToldByTheFormsOwnFieldOrLine() {
    Http.Response email = post("/forms/user", "name=sam&role=member&email=nowhere", "boss");
    assertThat(email.header("Toolgate-Field")).isEqualTo("email");
    assertThat(email.json().path("detail").asText()).startsWith("expected an address");
    Map.of(
            "mode: auto\ncommands:\n  presets: 5: 6", "Line 3: ",
            "mode: auto\napproval:\n  quorum: many", "Line 3, quorum: expected",
            "offeredTo:\n  - dev\n  - nobody", "Line 3, offeredTo: no user or group")
        .forEach(
            (text, start) ->
                assertThat(
                        post(
                                "/forms/policy",
                                "name=p&entry=" + URLEncoder.encode(text, UTF_8),
                                "boss")
                            .json()
                            .path("detail")
                            .asText())
                    .startsWith(start));
    assertThat(post("/forms/group", "name=dev", "boss").json().path("detail").asText())
        .startsWith("A user and a group cannot share a name");
  }

  @Test
  void thePolicyEditorExplainsEveryKeyWithValidExamples() {
    PolicyHelp help = PolicyHelp.BUNDLED;
    JsonNode schema = Json.read(Document.text(Path.of("../docs/toolgate.schema.json")));
    assertThat(schema.at("/$defs/policy/properties").propertyStream().map(Map.Entry::getKey))
        .filteredOn(
            key -> !List.of("permissionMode", "defaultMode", "persistentAllowances").contains(key))
        .containsExactlyInAnyOrderElementsOf(
            help.keys().stream().map(PolicyHelp.Topic::name).toList());
    Stream.concat(help.keys().stream(), help.examples().stream())
        .forEach(
            topic -> {
              Http.Response saved =
                  post(
                      "/forms/policy",
                      "name=example" + names++ + "&entry=" + URLEncoder.encode(topic.yaml(), UTF_8),
                      "boss");
              assertThat(saved.status()).as(saved.text()).isEqualTo(204);
            });
  }

  private String get(String path) {
    return Http.send("GET", gateway.url() + path, null, gateway.signedIn("boss")).text();
  }

  private Http.Response post(String path, String form, String user) {
    return Http.send("POST", gateway.url() + path, form, gateway.signedIn(user));
  }

  private Http.Response send(String route, String... headers) {
    String[] parts = route.split(" ");
    String name =
        route.contains("/servers/") ? "fake" : route.contains("/people/") ? "newcomer" : "own";
    String path = parts[1].replace("{id}", request).replaceAll("\\{.*}", name) + "?id=" + request;
    String form = "policy=coding&action=command&value=ls&name=made" + names++;
    return Http.send(
        parts[0], gateway.url() + path, parts[0].equals("POST") ? form : null, headers);
  }
}
