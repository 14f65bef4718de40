package dev.toolgate.hooks;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.admin.Listed;
import dev.toolgate.hooks.delivery.HookHealth;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A hook and how it is doing.
 *
 * @param status {@code ok}, {@code failing} or {@code untried}, by the last attempt
 * @param entry with secrets masked; null for web push that is not configured
 * @param failures the latest, newest first
 */
public record HookView(
    String name,
    String etag,
    String type,
    String status,
    int unsent,
    boolean inFile,
    @JsonIgnore @Nullable ObjectNode entry,
    List<HookHealth.Failure> failures)
    implements Listed {
  /** The API gives the entry's keys beside the item's own. */
  @JsonAnyGetter
  public Map<String, JsonNode> otherKeys() {
    return Listed.keysBut("type", entry);
  }
}
