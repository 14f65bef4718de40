package dev.toolgate.endpoint.http;

import java.util.Set;
import java.util.concurrent.Executor;

/**
 * What every socket's handler works with.
 *
 * @param workers where large requests are parsed and judged
 * @param sockets those that have been used for {@code /mcp} and are still open
 */
record HandlerServices(
    McpAuthenticator authenticator,
    McpRoutes routes,
    BodyBudget bodies,
    WriteBacklog backlog,
    Executor workers,
    Set<McpHandler> sockets) {}
