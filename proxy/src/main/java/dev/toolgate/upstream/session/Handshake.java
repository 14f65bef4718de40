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
import dev.toolgate.upstream.link.Outgoing;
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

  /** The revision whose servers are all known to survive a request that they do not know. */
  public static final String NEWEST_WITH_SESSIONS = Protocol.WITH_SESSIONS.get(0);

  private Handshake() {}

  public static Peer open(ServerSession session) throws Unavailable {
    ObjectNode params =
        SdkMessages.tree(
            InitializeRequest.builder(
                    NEWEST_WITH_SESSIONS, session.relay().utmost(), Protocol.implementation())
                .build());
    Outgoing hello = session.request(METHOD_INITIALIZE, params, PATIENCE);
    ObjectNode result;
    try {
      result = Unavailable.unlessResult(METHOD_INITIALIZE, hello);
    } catch (Unavailable refused) {
      boolean mayBeStateless =
          refused.code() != 0 || refused.status() == 400 || refused.status() == 404;
      Peer peer = mayBeStateless ? discover(session, PATIENCE) : null;
      if (peer == null) {
        throw refused;
      }
      return peer;
    }
    String revision = result.path("protocolVersion").asText();
    if (!Protocol.WITH_SESSIONS.contains(revision)) {
      throw new Unavailable(
          "the server speaks the unknown MCP revision \"" + Visible.shortened(revision, 40) + "\"");
    }
    session.transport().initialized(revision);
    Unavailable.unlessResult(
        METHOD_NOTIFICATION_INITIALIZED,
        session.notifyServer(METHOD_NOTIFICATION_INITIALIZED, null));
    return peer(revision, result);
  }

  /** Null unless the server is stateless, in which case the session is of no further use. */
  public static @Nullable Peer discover(ServerSession session, Duration patience) {
    session.speakStateless();
    try {
      ObjectNode result =
          Unavailable.unlessResult(
              METHOD_SERVER_DISCOVER,
              session.request(METHOD_SERVER_DISCOVER, Json.object(), patience));
      for (JsonNode revision : result.path("supportedVersions")) {
        if (revision.asText().equals(Protocol.STATELESS)) {
          return peer(Protocol.STATELESS, result);
        }
      }
      return null;
    } catch (Unavailable older) {
      return null;
    }
  }

  private static Peer peer(String revision, ObjectNode result) {
    return new Peer(
        revision,
        result.path("capabilities"),
        requireNonNullElse(result.path("instructions").textValue(), ""));
  }
}
