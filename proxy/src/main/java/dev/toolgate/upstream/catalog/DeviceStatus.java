package dev.toolgate.upstream.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.config.ServerConfig;

/** Whether a server is {@code toolgate device}, and whether the kernel confines it. */
public record DeviceStatus(boolean present, boolean confined) {
  /**
   * Any server can claim either, so the claim counts only where the admin's command is a device.
   */
  public static DeviceStatus of(ServerConfig server, JsonNode capabilities) {
    JsonNode claim = capabilities.path("experimental").path("dev.toolgate/device");
    boolean present = claim.isObject() && server.device();
    boolean ownCeiling = server.ceiling() != null && server.ceiling().confined();
    return new DeviceStatus(
        present, ownCeiling || (present && claim.path("confined").booleanValue()));
  }
}
