package dev.toolgate.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.audit.Event;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;

/**
 * A request as the audit log names it.
 *
 * @param label a tool's full name, or else the method
 */
record Attempt(Request request, ServerConfig server, String label, JsonNode arguments) {
  Connection connection() {
    return request.connection();
  }

  PolicyConfig policy() {
    return request.connection().policy();
  }

  Event event(Event.Type type, ObjectNode detail) {
    return new Event(type, connection().name(), label, arguments, described(detail));
  }

  /** For a record that follows one with the arguments. */
  Event sequel(Event.Type type, ObjectNode detail) {
    return new Event(type, connection().name(), label, null, detail);
  }

  private ObjectNode described(ObjectNode detail) {
    detail.put("user", connection().user()).put("server", server.name());
    return request.chatSender() == null ? detail : detail.put("sender", request.chatSender());
  }
}
