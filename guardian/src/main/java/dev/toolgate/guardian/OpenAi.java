package dev.toolgate.guardian;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.guardian.ReviewFailure.Origin;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Chat Completions API. No temperature or token limit is sent: reasoning models refuse the
 * first, and compatible servers disagree on the name of the second.
 */
record OpenAi(URI endpoint, String model, @Nullable String effort) implements Provider {
  @Override
  public Map<String, String> headers(@Nullable String apiKey) {
    return apiKey == null ? Map.of() : Map.of("Authorization", "Bearer " + apiKey);
  }

  @Override
  public ObjectNode request(String call, boolean structured) {
    ObjectNode request = JsonNodeFactory.instance.objectNode().put("model", model);
    ArrayNode messages = request.putArray("messages");
    messages.addObject().put("role", "system").put("content", ReviewPrompt.INSTRUCTIONS);
    messages.addObject().put("role", "user").put("content", call);
    if (effort != null) {
      request.put("reasoning_effort", effort);
    }
    if (structured) {
      request
          .putObject("response_format")
          .put("type", "json_schema")
          .putObject("json_schema")
          .put("name", "review")
          .put("strict", true)
          .set("schema", ModelAnswer.schema());
    }
    return request;
  }

  @Override
  public String content(JsonNode reply) {
    JsonNode choice = reply.path("choices").path(0);
    String finish = choice.path("finish_reason").asText();
    if (finish.equals("content_filter") || !choice.at("/message/refusal").asText("").isEmpty()) {
      throw new ReviewFailure(Origin.CALLER, "the model refused to review it");
    }
    if (finish.equals("length")) {
      throw new ReviewFailure(Origin.CALLER, "the model's answer was cut off");
    }
    return choice.at("/message/content").asText("");
  }
}
