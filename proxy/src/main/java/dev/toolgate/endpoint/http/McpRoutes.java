package dev.toolgate.endpoint.http;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Handles authenticated requests to {@code /mcp}. No method blocks; each finishes the exchange, now
 * or later, or throws a refusal.
 */
public interface McpRoutes {
  /** Whether the message starts new work, as opposed to helping a call in flight to end. */
  boolean startsWork(McpExchange exchange, JsonNode body);

  void post(McpExchange exchange, JsonNode body);

  void get(McpExchange exchange);

  void delete(McpExchange exchange);
}
