package dev.toolgate.access.admin;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.Mode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A policy. An entry names hidden paths, so only those with {@code policies.manage} get {@code
 * entry} and {@code warnings}.
 */
public record PolicyView(
    String name,
    EntrySource source,
    String etag,
    Mode mode,
    @JsonIgnore @Nullable ObjectNode entry,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> warnings)
    implements Listed {
  /** The API gives the entry's keys beside the item's own. */
  @JsonAnyGetter
  public Map<String, JsonNode> otherKeys() {
    return Listed.keysBut("mode", entry);
  }
}
