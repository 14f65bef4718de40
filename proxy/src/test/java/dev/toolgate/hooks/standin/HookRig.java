package dev.toolgate.hooks.standin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.hooks.delivery.Claims;
import dev.toolgate.hooks.delivery.Deliveries;
import dev.toolgate.json.Json;
import dev.toolgate.store.Signals;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/**
 * A gateway with hooks. {@code dev}'s connections are {@code agent}, {@code coded} (which takes a
 * code) and {@code pair} (which takes two admins).
 */
public final class HookRig implements AutoCloseable {
  public static final String TOTP_KEY = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

  private static final String YAML =
      """
      mcpServers: {up: %s}
      users:
        boss: {role: owner, token: ${TOKEN_boss}, email: boss@example.com, totpSecret: %s}
        second: {role: admin, token: ${TOKEN_second}}
        dev: {role: member, token: ${TOKEN_dev}, email: dev@example.com}
        other: {role: member, token: ${TOKEN_other}, email: other@example.com}
      policies:
        agent: {approval: {secondFactor: optional, timeout: 4h, tools: [save]}}
        coded: {approval: {timeout: 4h}}
        pair: {approval: {secondFactor: optional, timeout: 4h, approvers: admins, quorum: 2}}
      hooks:
      %s
      """;

  public final FakeUpstream upstream = new FakeUpstream();
  public final TestGateway gateway;
  private final String yaml;
  private final AtomicInteger calls = new AtomicInteger();
  private boolean stopped;

  /** Takes the entries of {@code hooks}, a line each, and any further keys of the file. */
  public HookRig(String hooks, String... more) {
    yaml = YAML.formatted(upstream.entry(), TOTP_KEY, hooks.indent(2)) + String.join("\n", more);
    gateway = TestGateway.start(yaml);
  }

  /** Starts another gateway from the same configuration. */
  public TestGateway replica() {
    return TestGateway.start(yaml);
  }

  /** Makes a call that no other is like, and returns its request's id. */
  public String request(String connection) {
    return request(connection, "call " + calls.incrementAndGet());
  }

  public String request(String connection, String text) {
    return gateway
        .client(connection)
        .pending("mcp__up__echo", Json.text(Json.object().put("text", text)));
  }

  public String status(String id) {
    return gateway.approval(id).path("status").asText();
  }

  public JsonNode hook(String name) {
    return gateway.api("GET", "/hooks/" + name, null).json();
  }

  public void denyAll() {
    for (JsonNode item :
        gateway.api("GET", "/approvals?status=pending", null).json().path("items")) {
      gateway.deny(item.path("id").asText());
    }
  }

  public void skip(Duration time) {
    gateway.clock().advance(time);
    gateway.bean(Signals.class).publish(Deliveries.TOPIC, "");
  }

  /** Waits in real time. */
  public static void soon(ThrowingRunnable check) {
    polling().untilAsserted(check);
  }

  /** Waits, skipping the time that pacing and back-off would take. */
  public void eventually(ThrowingRunnable check) {
    polling()
        .untilAsserted(
            () -> {
              hurry();
              check.run();
            });
  }

  /** Waits until the hook has nothing left to send. */
  public void drain(String hook) {
    polling()
        .until(
            () -> {
              hurry();
              return gateway.bean(Deliveries.class).unsent(hook) == 0;
            });
  }

  // Time passes only while a message waits for it, so a slow machine does not make answers stale.
  private void hurry() {
    boolean idle = idle();
    List<Claims.Backlog> backlogs = gateway.bean(Claims.class).backlogs();
    // A claim made meanwhile would be due when it lapses, and skipping there would send it twice.
    if (idle && idle()) {
      backlogs.stream()
          .map(backlog -> Duration.ofMillis(backlog.dueIn() > 0 ? backlog.dueIn() : 500))
          .min(Comparator.naturalOrder())
          .ifPresent(this::skip);
    }
  }

  private boolean idle() {
    String claimed = "SELECT COUNT(*) FROM hook_deliveries WHERE state = 'claimed'";
    return gateway.selectOne(Integer.class, claimed) == 0;
  }

  private static ConditionFactory polling() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(20));
  }

  public void stopGateway() {
    if (!stopped) {
      stopped = true;
      gateway.close();
    }
  }

  @Override
  public void close() {
    stopGateway();
    upstream.close();
  }
}
