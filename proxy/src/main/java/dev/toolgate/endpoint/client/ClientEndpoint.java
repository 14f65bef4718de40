package dev.toolgate.endpoint.client;

import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INVALID_REQUEST;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.admission.MessageScanner;
import dev.toolgate.endpoint.client.HookFormat.Moment;
import dev.toolgate.endpoint.http.ClientRoutes;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.relay.BaseDownstream;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.gate.builtin.BuiltInCall;
import dev.toolgate.gate.builtin.BuiltInGate;
import dev.toolgate.gate.builtin.HookResult;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.json.Json;
import dev.toolgate.limits.Limits;
import dev.toolgate.origin.HostCheck;
import dev.toolgate.policy.tool.ClientProfile;
import dev.toolgate.protocol.Reply;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Serves {@code /client/NAME}. An empty answer is no objection, and leaves the client's own prompts
 * as they are.
 */
@Singleton
final class ClientEndpoint implements ClientRoutes {
  private static final int LONGEST_TOOL = 256;
  private static final int LONGEST_CWD = 4096;

  private static final List<String> PROXY_HEADERS =
      List.of("Forwarded", "X-Forwarded-For", "X-Real-IP");

  private final Map<String, HookFormat> formats = new ConcurrentHashMap<>();
  private final BuiltInGate gate;
  private final OwnTools ownTools;

  ClientEndpoint(BuiltInGate gate, OwnTools ownTools) {
    this.gate = gate;
    this.ownTools = ownTools;
  }

  @Override
  public void post(McpExchange exchange, JsonNode payload) {
    HookFormat format = format(exchange);
    if (format == null) {
      throw new Rejection(
          404, INVALID_REQUEST, "Hooks are served for " + String.join(", ", ClientProfile.names()));
    }
    Moment moment = format.moment(payload);
    if (moment == null) {
      throw Rejection.invalidRequest("Its hook_event_name is no event of this client's tools");
    }
    Mono<JsonNode> answer =
        ownTools.has(format, payload)
            ? Mono.empty()
            : switch (moment) {
              case BEFORE -> before(format, payload, call(exchange, format, payload));
              case PROMPT ->
                  Mono.fromSupplier(() -> call(exchange, format, payload))
                      .filter(gate::skipsPrompt)
                      .mapNotNull(call -> format.skipPrompt())
                      .onErrorComplete(Rejection.class);
              case AFTER, FAILED -> after(exchange, format, payload, moment);
            };
    exchange.after(null, answer, body -> exchange.finish(200, body));
  }

  @Override
  public boolean deny(McpExchange exchange, String reason) {
    HookFormat format = format(exchange);
    if (format != null) {
      exchange.after(
          null,
          unread(exchange, format, reason).map(format::deny),
          body -> exchange.finish(200, body));
    }
    return format != null;
  }

  private Mono<JsonNode> before(HookFormat format, JsonNode payload, BuiltInCall call) {
    if (call.hook().cost() > Limits.REQUEST_BYTES
        && MessageScanner.cost(call.input()) > Limits.REQUEST_BYTES) {
      throw Rejection.invalidRequest(
          "Its tool_input takes more than the limit of " + (Limits.REQUEST_BYTES >> 20) + " MiB");
    }
    return gate.before(call)
        .mapNotNull(
            result ->
                result instanceof HookResult.Cleared cleared
                    ? format.proceed(payload, call, cleared)
                    : format.deny(((HookResult.Refused) result).text()));
  }

  private Mono<JsonNode> after(
      McpExchange exchange, HookFormat format, JsonNode payload, Moment moment) {
    JsonNode result = format.result(payload);
    return Mono.defer(
            () ->
                gate.after(
                    call(exchange, format, payload),
                    result,
                    moment == Moment.FAILED || format.failed(payload)))
        .onErrorResume(
            Rejection.class,
            unreadable ->
                unread(exchange, format, String.valueOf(unreadable.getMessage()))
                    .map(why -> new HookResult.Refused(Refusal.withheld("results", why).text())))
        .mapNotNull(screened -> shown(format, moment, result, screened));
  }

  private static @Nullable JsonNode shown(
      HookFormat format, Moment moment, JsonNode given, HookResult screened) {
    if (screened instanceof HookResult.ScreenedResult shown) {
      if (moment == Moment.FAILED) {
        return shown.warning() == null ? null : format.warnOfFailure(shown.warning());
      }
      return shown.warning() == null && shown.result().equals(given)
          ? null
          : format.replace(shown.result(), shown.warning());
    }
    String why = ((HookResult.Refused) screened).text();
    return moment == Moment.FAILED ? format.warnOfFailure(why) : format.withhold(given, why);
  }

  /** Throws a {@link Rejection} that says what the payload lacks. */
  private static BuiltInCall call(McpExchange exchange, HookFormat format, JsonNode payload) {
    String tool = payload.path("tool_name").textValue();
    String cwd = payload.path("cwd").textValue();
    if (tool == null || tool.isBlank() || tool.length() > LONGEST_TOOL) {
      throw Rejection.invalidRequest(
          "It needs a tool_name of at most " + LONGEST_TOOL + " characters");
    }
    if (cwd == null
        || cwd.length() > LONGEST_CWD
        || !HookFormat.isAbsolute(cwd)
        || cwd.chars().anyMatch(Character::isISOControl)) {
      throw Rejection.invalidRequest("It needs a cwd that is an absolute path");
    }
    if (!(payload.get("tool_input") instanceof ObjectNode input)) {
      throw Rejection.invalidRequest("It needs a tool_input that is an object");
    }
    return new BuiltInCall(
        exchange.connection(),
        format.profile(),
        tool,
        format.input(tool, input, cwd),
        cwd,
        isLocal(exchange),
        payload.path("session_id").asText(),
        payload.path("tool_use_id").textValue(),
        format.parent(payload),
        exchange.header("Toolgate-Sender"),
        new WaitingHook(exchange));
  }

  /** A proxy on this machine connects from loopback too, whoever its client is. */
  private static boolean isLocal(McpExchange exchange) {
    return exchange.fromLoopback()
        && HostCheck.isLoopback(String.valueOf(exchange.header("Host")))
        && PROXY_HEADERS.stream().allMatch(header -> exchange.header(header) == null);
  }

  private @Nullable HookFormat format(McpExchange exchange) {
    String client = String.valueOf(exchange.hookClient());
    return ClientProfile.names().contains(client)
        ? formats.computeIfAbsent(client, HookFormat::new)
        : null;
  }

  /** Gives the words of the refusal once it is on record. */
  private Mono<String> unread(McpExchange exchange, HookFormat format, String reason) {
    return gate.unreadable(exchange.connection(), format.profile(), reason, exchange.executor())
        .thenReturn(
            "Toolgate could not take the hook's payload, and lets nothing pass unchecked. "
                + reason
                + ".");
  }

  /** A hook takes one answer, and nothing before it. */
  private static final class WaitingHook extends BaseDownstream {
    private final McpExchange exchange;

    WaitingHook(McpExchange exchange) {
      super(Json.object(), null, exchange);
      this.exchange = exchange;
    }

    @Override
    public boolean cancelled() {
      return exchange.gone();
    }

    @Override
    public void notify(String method, ObjectNode params) {}

    @Override
    public Mono<Reply> ask(String method, ObjectNode params) {
      return cannotAsk("A hook cannot be asked anything");
    }
  }
}
