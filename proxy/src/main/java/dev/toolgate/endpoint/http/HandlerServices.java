package dev.toolgate.endpoint.http;

import dev.toolgate.admission.Admission;
import dev.toolgate.gate.call.MemoryRefusals;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What every socket's handler works with.
 *
 * @param sockets those that have been used for {@code /mcp} and are still open
 */
record HandlerServices(
    McpAuthenticator authenticator,
    McpRoutes routes,
    Supplier<ClientRoutes> hooks,
    Admission admission,
    MemoryRefusals refusals,
    Set<McpHandler> sockets) {}
