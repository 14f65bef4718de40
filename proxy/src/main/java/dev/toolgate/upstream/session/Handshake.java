package dev.toolgate.upstream.session;

import static io.modelcontextprotocol.modern.McpSchema.METHOD_SERVER_DISCOVER;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_INITIALIZE;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_NOTIFICATION_INITIALIZED;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.link.OutgoingMessage;
import io.modelcontextprotocol.spec.McpSchema.InitializeRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Agrees on a revision. The first request is always {@code initialize}: a stateless server merely
 * refuses that, whereas some older ones crash or hang on any other. Both methods block.
 */
public final class Handshake {
  /** Long enough for {@code npx} to install a server. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  /** The only revision with sessions whose servers are known to survive an unknown request. */
  public static final String NEWEST_WITH_SESSIONS = Protocol.WITH_SESSIONS.get(0);

  private Handshake() {}

  public static ServerInfo open(ServerSession session) throws ServerUnavailable {
    ObjectNode params =
        SdkMessages.tree(
            InitializeRequest.builder(
                    NEWEST_WITH_SESSIONS, session.relay().utmost(), Protocol.implementation())
                .build());
    OutgoingMessage hello = session.request(METHOD_INITIALIZE, params, PATIENCE);
    ObjectNode result;
    try {
      result = ServerUnavailable.unlessResult(METHOD_INITIALIZE, hello);
    } catch (ServerUnavailable refused) {
      boolean mayBeStateless =
          refused.code() != 0 || refused.status() == 400 || refused.status() == 404;
      ServerInfo info = mayBeStateless ? discover(session, PATIENCE) : null;
      if (info == null) {
        throw refused;
      }
      return info;
    }
    String revision = result.path("protocolVersion").asText();
    if (!Protocol.WITH_SESSIONS.contains(revision)) {
      throw new ServerUnavailable(
          "the server speaks the unknown MCP revision \"" + Visible.shortened(revision, 40) + "\"");
    }
    session.transport().initialized(revision);
    ServerUnavailable.unlessResult(
        METHOD_NOTIFICATION_INITIALIZED,
        session.notifyServer(METHOD_NOTIFICATION_INITIALIZED, null));
    return info(revision, result);
  }

  /**
   * Asks whether the server is stateless, and returns null if not. The session speaks the stateless
   * revision afterwards, whatever the answer.
   */
  public static @Nullable ServerInfo discover(ServerSession session, Duration patience) {
    session.speakStateless();
    try {
      ObjectNode result =
          ServerUnavailable.unlessResult(
              METHOD_SERVER_DISCOVER,
              session.request(METHOD_SERVER_DISCOVER, Json.object(), patience));
      for (JsonNode revision : result.path("supportedVersions")) {
        if (revision.asText().equals(Protocol.STATELESS)) {
          return info(Protocol.STATELESS, result);
        }
      }
      return null;
    } catch (ServerUnavailable older) {
      return null;
    }
  }

  private static ServerInfo info(String revision, ObjectNode result) {
    return new ServerInfo(
        revision,
        result.path("capabilities"),
        requireNonNullElse(result.path("instructions").textValue(), ""));
  }
}
