package dev.toolgate.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SdkMessagesTest {
  @Test
  void aTreeInsideARecordIsSharedAndKeepsEveryDigit() {
    String text = "{\"a\":1.10,\"b\":[1e5,-0,123456789012345678901234567890],\"c\":null}";
    JsonNode raw = Json.read(text);
    ObjectNode tree =
        SdkMessages.tree(
            CallToolResult.builder()
                .addTextContent("hi")
                .structuredContent(raw)
                .meta(Map.of("n", raw.get("a")))
                .build());
    assertThat(tree.get("structuredContent")).isSameAs(raw);
    assertThat(Json.text(tree))
        .isEqualTo(
            "{\"content\":[{\"type\":\"text\",\"text\":\"hi\"}],\"isError\":false,\"structuredContent\":"
                + text
                + ",\"_meta\":{\"n\":1.10}}");
  }
}
