package dev.toolgate.upstream.session;

import com.fasterxml.jackson.databind.JsonNode;

/** What a server said of itself when its session opened. */
public record ServerInfo(String revision, JsonNode capabilities, String instructions) {
  public boolean has(String capability) {
    return capabilities.hasNonNull(capability);
  }
}
