package dev.toolgate.endpoint.http;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What an authenticated request to {@code /mcp} leads to. No method blocks; each finishes the
 * exchange, now or later, or throws a refusal.
 */
public interface Routes {
  void post(McpExchange exchange, JsonNode body);

  void get(McpExchange exchange);

  void delete(McpExchange exchange);
}
