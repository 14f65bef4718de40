package dev.toolgate.guardian;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.guardian.ReviewFailure.Origin;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Anthropic's Messages API. */
record Anthropic(URI endpoint, String model, @Nullable String effort) implements Provider {
  private static final String VERSION = "2023-06-01";

  /** Far more than an answer needs, because a model's thinking counts against it. */
  private static final int MAX_TOKENS = 4096;

  /** A model that is told how hard to think may need more. */
  private static final int MAX_TOKENS_WITH_EFFORT = 16_000;

  @Override
  public Map<String, String> headers(@Nullable String apiKey) {
    return apiKey == null
        ? Map.of("anthropic-version", VERSION)
        : Map.of("anthropic-version", VERSION, "x-api-key", apiKey);
  }

  @Override
  public ObjectNode request(String call, boolean structured) {
    ObjectNode request = JsonNodeFactory.instance.objectNode();
    request
        .put("model", model)
        .put("max_tokens", effort == null ? MAX_TOKENS : MAX_TOKENS_WITH_EFFORT)
        .put("system", ReviewPrompt.INSTRUCTIONS);
    request.putArray("messages").addObject().put("role", "user").put("content", call);
    if (effort != null) {
      request.putObject("output_config").put("effort", effort);
    }
    if (structured) {
      request
          .withObjectProperty("output_config")
          .putObject("format")
          .put("type", "json_schema")
          .set("schema", ModelAnswer.schema());
    }
    return request;
  }

  @Override
  public String content(JsonNode reply) {
    String stop = reply.path("stop_reason").asText();
    if (stop.equals("refusal")) {
      throw new ReviewFailure(Origin.CALLER, "the model refused to review it");
    }
    if (stop.equals("max_tokens") || stop.equals("model_context_window_exceeded")) {
      throw new ReviewFailure(Origin.CALLER, "the model's answer was cut off");
    }
    StringBuilder text = new StringBuilder();
    for (JsonNode block : reply.path("content")) {
      if (block.path("type").asText().equals("text")) {
        text.append(block.path("text").asText());
      }
    }
    return text.toString();
  }
}
