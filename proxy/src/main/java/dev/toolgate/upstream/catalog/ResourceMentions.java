package dev.toolgate.upstream.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.jspecify.annotations.Nullable;

/**
 * Which server last named a resource in a result, since such a resource may be in no server's list.
 */
public final class ResourceMentions {
  private static final int LONGEST_URI = 2048;

  private final Cache<String, String> servers =
      Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

  public void note(String server, ObjectNode result) {
    for (JsonNode block : result.path("content")) {
      note(server, block);
    }
    for (JsonNode message : result.path("messages")) {
      note(server, message.path("content"));
    }
  }

  private void note(String server, JsonNode block) {
    String uri = (block.has("resource") ? block.get("resource") : block).path("uri").textValue();
    if (uri != null && uri.length() <= LONGEST_URI) {
      servers.put(uri, server);
    }
  }

  @Nullable String serverOf(String uri) {
    return servers.getIfPresent(uri);
  }
}
