package dev.toolgate.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/** Turns the MCP Java SDK's records into the JSON trees that Toolgate sends. */
public final class SdkMessages {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new SimpleModule().addSerializer(JsonNode.class, new ByReference()))
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private SdkMessages() {}

  /**
   * A new tree for the record. A {@link JsonNode} inside the record becomes part of the tree as it
   * is, without being read or copied, so its size costs nothing and its digits are kept.
   */
  public static ObjectNode tree(Object sdkRecord) {
    return MAPPER.valueToTree(sdkRecord);
  }

  /** Jackson puts an embedded node into the tree that it builds, instead of walking the node. */
  private static final class ByReference extends JsonSerializer<JsonNode> {
    @Override
    public void serialize(JsonNode node, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeEmbeddedObject(node);
    }
  }
}
