package dev.toolgate.upstream.http;

import io.modelcontextprotocol.modern.McpHttp.MediaTypes;
import io.modelcontextprotocol.spec.HttpHeaders;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a Streamable HTTP server is, and what each request to it must say.
 *
 * @param session null until the server has given one
 * @param revision null until the handshake is over, and for a stateless server
 */
record ServerAddress(URI url, @Nullable String session, @Nullable String revision) {
  static final String EVENTS = MediaTypes.TEXT_EVENT_STREAM;
  static final String EITHER = MediaTypes.APPLICATION_JSON + ", " + EVENTS;

  Map<String, String> headers(SessionRequests requests, String accept) {
    Map<String, String> headers = requests.headers(accept);
    if (session != null) {
      headers.put(HttpHeaders.MCP_SESSION_ID, session);
    }
    if (revision != null) {
      headers.put(HttpHeaders.PROTOCOL_VERSION, revision);
    }
    return headers;
  }
}
