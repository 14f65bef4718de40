package dev.toolgate.guardian;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.guardian.ReviewFailure.Origin;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.policy.model.Risk;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one JSON object that the model must answer with. */
final class ModelAnswer {
  private static final int LONGEST_LINE = 400;
  private static final Pattern FENCED = Pattern.compile("(?s)(`{3,16}+|~{3,16}+)[a-zA-Z]*+(.*)\\1");
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private ModelAnswer() {}

  /** The reason comes first, so that the model has written it by the time it picks a risk. */
  static ObjectNode schema() {
    ObjectNode schema = JSON.createObjectNode().put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    properties.putObject("reason").put("type", "string");
    ArrayNode risks = properties.putObject("risk").put("type", "string").putArray("enum");
    for (Risk risk : Risk.values()) {
      risks.add(risk.toString());
    }
    schema.putArray("required").add("reason").add("risk");
    return schema.put("additionalProperties", false);
  }

  /** Reads the object, alone or as all that is in a code fence. */
  static Review read(String content, boolean structured) {
    Matcher fenced = FENCED.matcher(content.strip());
    JsonNode answer = parse(fenced.matches() ? fenced.group(2) : content);
    for (Risk risk : Risk.values()) {
      if (risk.toString().equalsIgnoreCase(answer.path("risk").textValue())
          && answer.path("reason").isTextual()) {
        return new Review(risk, line(answer.path("reason").textValue()), null);
      }
    }
    // The call's text can derail an answer. It cannot make a model that is held to the schema write
    // mere prose, so that shows a server which does not work as it claims to.
    boolean faulty = structured && !content.isBlank() && !content.contains("{");
    throw new ReviewFailure(
        faulty ? Origin.LOAD : Origin.CALLER,
        "the model's answer is not one JSON object with a risk and a reason");
  }

  /** The missing node if the text is not exactly one JSON value. */
  static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  /** A model's words as one short line. The call under review may have dictated them. */
  static String line(String text) {
    StringBuilder line = new StringBuilder();
    Secrets.mask(text)
        .codePoints()
        .limit(LONGEST_LINE)
        .forEach(point -> line.appendCodePoint(ReviewPrompt.isInvisible(point) ? ' ' : point));
    return line.toString().strip();
  }
}
