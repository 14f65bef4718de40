package dev.toolgate.endpoint.http;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Handles authenticated requests to {@code /mcp}. No method blocks; each finishes the exchange, now
 * or later, or throws a refusal.
 */
public interface McpRoutes {
  void post(McpExchange exchange, JsonNode body);

  void get(McpExchange exchange);

  void delete(McpExchange exchange);
}
