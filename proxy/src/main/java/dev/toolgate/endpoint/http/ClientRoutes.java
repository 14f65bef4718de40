package dev.toolgate.endpoint.http;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Handles authenticated requests to {@code /client/NAME}, where clients' hooks report their tools.
 * No method blocks.
 */
public interface ClientRoutes {
  String PATH = "/client/";

  /** Finishes the exchange, now or later, or throws a refusal. */
  void post(McpExchange exchange, JsonNode body);

  /**
   * Records a request that could not be read, and then denies it in the client's own form. Returns
   * false if there is no such client.
   */
  boolean deny(McpExchange exchange, String reason);
}
