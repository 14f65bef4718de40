package dev.toolgate.upstream.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.config.ServerConfig;

/** Whether a server is {@code toolgate device}, and whether the kernel confines it. */
public record DeviceStatus(boolean present, boolean confined) {
  /** The capability with which a device says what it is. */
  public static final String CAPABILITY = "dev.toolgate/device";

  /** The {@code _meta} key under which a device is sent the policy's command rules. */
  public static final String COMMANDS = "dev.toolgate/commands";

  /** The {@code _meta} key that tells a device that a person agreed to the call. */
  public static final String APPROVED = "dev.toolgate/approved";

  /**
   * Any server can claim either, so the claim counts only where the admin's command is a device.
   */
  public static DeviceStatus of(ServerConfig server, JsonNode capabilities) {
    JsonNode claim = capabilities.path("experimental").path(CAPABILITY);
    boolean present = claim.isObject() && server.device();
    boolean ownCeiling = server.ceiling() != null && server.ceiling().confined();
    return new DeviceStatus(
        present, ownCeiling || (present && claim.path("confined").booleanValue()));
  }
}
