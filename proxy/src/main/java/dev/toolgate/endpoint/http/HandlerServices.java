package dev.toolgate.endpoint.http;

import dev.toolgate.admission.Admission;
import java.util.Set;

/**
 * What every socket's handler works with.
 *
 * @param sockets those that have been used for {@code /mcp} and are still open
 */
record HandlerServices(
    McpAuthenticator authenticator,
    McpRoutes routes,
    Admission admission,
    Set<McpHandler> sockets) {}
