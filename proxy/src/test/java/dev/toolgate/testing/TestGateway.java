package dev.toolgate.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ObjectArrays;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.config.Section;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.serve.Gateway;
import dev.toolgate.serve.StartFailure;
import dev.toolgate.settings.Settings;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.store.Database;
import dev.toolgate.upstream.Instance;
import dev.toolgate.upstream.Upstreams;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/**
 * A gateway in this process, on a free port, with a temporary directory and a clock to advance.
 *
 * <p>In the YAML, {@code ${TOKEN_name}} is {@link #token token(name)}. Unless it has {@code users},
 * there are {@code boss}, the owner, and {@code dev}, a member. Unless it has {@code connections},
 * each of its policies has one of the same name, which belongs to {@code dev}.
 */
public final class TestGateway implements AutoCloseable {
  private final Path dir = Scratch.directory();
  private final int port = Http.freePort();
  private final TestClock clock = new TestClock();
  private Gateway gateway;

  private TestGateway() {}

  public static TestGateway start(String yaml) {
    TestGateway started = new TestGateway();
    started.write(yaml);
    started.launch();
    return started;
  }

  public static String token(String name) {
    return name + "-0123456789abcdef0123456789abcdef";
  }

  /** A whole configuration for the port, as the class comment describes. */
  public static String complete(String yaml, int port) {
    StringBuilder text =
        new StringBuilder(yaml).append("\nlisten: 127.0.0.1:" + port + "\ndataDir: data\n");
    if (!("\n" + yaml).contains("\nusers:")) {
      text.append(
          "users:\n  boss: {role: owner, token: ${TOKEN_boss}}\n  dev: {role: member, token: ${TOKEN_dev}}\n");
    }
    Matcher policies = Pattern.compile("(?m)^policies:\n((?: .*\n?)*)").matcher(yaml);
    if (!("\n" + yaml).contains("\nconnections:") && policies.find()) {
      text.append("connections:\n");
      Pattern.compile("(?m)^  ([\\w-]+):")
          .matcher(policies.group(1))
          .results()
          .forEach(
              policy ->
                  text.append(
                      "  NAME: {user: dev, policy: NAME, token: ${TOKEN_NAME}}\n"
                          .replace("NAME", policy.group(1))));
    }
    return Pattern.compile("\\$\\{TOKEN_([\\w-]+)}")
        .matcher(text)
        .replaceAll(name -> token(name.group(1)));
  }

  /** Replaces the file, which the gateway takes up within a second. */
  public void write(String yaml) {
    Scratch.write(file(), complete(yaml, port));
  }

  private void launch() {
    gateway =
        Gateway.start(
            new StartOptions(ConfigFile.load(file(), System.getenv()), System.getenv(), Map.of()),
            clock,
            clock);
  }

  public void restart() {
    whileDown(() -> {});
  }

  /** Stops the gateway for the work, and starts it again on the same port and data. */
  public void whileDown(Runnable work) {
    gateway.close();
    try {
      work.run();
    } finally {
      relaunch();
    }
  }

  private void relaunch() {
    // Netty lets go of the port a moment after it has stopped.
    await()
        .pollDelay(Duration.ZERO)
        .ignoreException(StartFailure.class)
        .untilAsserted(this::launch);
  }

  /** Without a trailing slash. */
  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public int port() {
    return port;
  }

  public Path dir() {
    return dir;
  }

  public Path file() {
    return dir.resolve("toolgate.yaml");
  }

  public TestClock clock() {
    return clock;
  }

  public <T> T bean(Class<T> type) {
    return gateway.bean(type);
  }

  /** Sends a request with the token of a user or a connection, and any further headers. */
  public Http.Response send(
      String method, String path, String body, String holder, String... headers) {
    String[] bearer = {"Authorization", "Bearer " + token(holder)};
    return Http.send(
        method, url() + path, body, ObjectArrays.concat(bearer, headers, String.class));
  }

  /** Opens a console session for the user, and returns the headers that its requests need. */
  public String[] signedIn(String user) {
    return headers(bean(ConsoleSessions.class).open(user));
  }

  public static String[] headers(ConsoleSessions.Opened session) {
    return new String[] {"Cookie", cookie(session), ConsoleSessions.CSRF_HEADER, session.csrf()};
  }

  public static String cookie(ConsoleSessions.Opened session) {
    return session.cookie().getName() + "=" + session.cookie().getValue();
  }

  /** The route starts after {@code /api/v1}, and the body may be null. */
  public Http.Response api(String method, String route, String body, String user) {
    return send(method, "/api/v1" + route, body, user, "Content-Type", "application/json");
  }

  public Http.Response api(String method, String route, String body) {
    return api(method, route, body, "boss");
  }

  public Http.Response approve(String id) {
    return approve(id, "{}");
  }

  public Http.Response approve(String id, String body) {
    return api("POST", "/approvals/" + id + "/approve", body);
  }

  public void deny(String id) {
    api("POST", "/approvals/" + id + "/deny", "{}");
  }

  public JsonNode approval(String id) {
    return api("GET", "/approvals/" + id, null).json();
  }

  public void execute(String sql, Object... arguments) {
    bean(Database.class).update(handle -> handle.execute(sql, arguments));
  }

  public <T> T selectOne(Class<T> type, String sql, Object... arguments) {
    return bean(Database.class).read(handle -> handle.select(sql, arguments).mapTo(type).one());
  }

  /** The values of a query's only column. */
  public <T> List<T> select(Class<T> type, String sql, Object... arguments) {
    return bean(Database.class).read(handle -> handle.select(sql, arguments).mapTo(type).list());
  }

  /** Waits for a record of the type that contains the text, and returns it. */
  public JsonNode audited(String type, String text) {
    return await()
        .pollDelay(Duration.ZERO)
        .alias(type + " with " + text)
        .until(
            () ->
                api("GET", "/audit?limit=1000&type=" + type, null)
                    .json()
                    .path("items")
                    .valueStream()
                    .filter(item -> Json.text(item).contains(text))
                    .findFirst(),
            Optional::isPresent)
        .get();
  }

  /** Waits until the ordinary instance of each of these servers takes requests. */
  public void awaitServers(String... names) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> Stream.of(names).allMatch(this::ready));
  }

  /** Stores a policy and a connection of this name, so that the API can edit the policy. */
  public TestClient storedClient(String name, String policy) {
    return client(storedConnection(name, policy));
  }

  /** Does the same without opening a session, and returns the name. */
  public String storedConnection(String name, String policy) {
    assertThat(api("PUT", "/policies/" + name, policy).status()).isLessThan(300);
    ObjectNode entry =
        Json.object()
            .put("user", "dev")
            .put("policy", name)
            .put("id", name)
            .put("tokenHash", Hashes.sha256Hex(token(name)));
    bean(Settings.class).update(edit -> edit.put(Section.CONNECTIONS, name, entry));
    return name;
  }

  /** A new MCP session. Headers come as name, value, name, value. */
  public TestClient client(String connection, String... headers) {
    return new TestClient(url(), token(connection), headers);
  }

  @Override
  public void close() {
    gateway.close();
  }

  /** Whether the server's ordinary instance takes requests. */
  public boolean ready(String server) {
    return bean(Upstreams.class).unready(Instance.ordinary(server), null) == null;
  }
}
