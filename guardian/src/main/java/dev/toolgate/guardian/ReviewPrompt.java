package dev.toolgate.guardian;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.guardian.ReviewFailure.Origin;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.tool.TextRewriter;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the model is told: fixed instructions, and the call as one quoted line of JSON. */
final class ReviewPrompt {
  static final String INSTRUCTIONS = DataFile.text(ReviewPrompt.class, "prompt.md");
  static final int LONGEST_CALL = 48_000;

  private ReviewPrompt() {}

  /** Throws if the call is too long: the harm could be in whatever was cut off. */
  static String quote(String tool, ObjectNode arguments, Facts facts, UnaryOperator<String> mask) {
    // Each word and path takes a character at least, and their tree would take hundreds of bytes.
    requireShort(
        facts.paths().size() + facts.parts().stream().mapToInt(part -> part.words().size()).sum());
    ObjectNode parsed = facts.toJson();
    parsed.remove(List.of("commands", "risk"));
    // The model is to rate the worst reading, so it is not told which paths are unlikely.
    parsed.path("paths").forEach(path -> ((ObjectNode) path).remove("notes"));
    ArrayNode parts = parsed.putArray("parts");
    for (Part part : facts.parts()) {
      parts.add(part.text());
    }
    ObjectNode call = arguments.objectNode().put("tool", tool);
    CallMask passwords = CallMask.of(facts);
    call.set("facts", passwords.derived(new Masking(mask).rewrite(parsed)));
    call.set("arguments", passwords.arguments(new Masking(mask).rewrite(arguments)));
    String json = call.toString();
    requireShort(json.length());
    json = escape(json);
    requireShort(json.length());
    return "<call>\n" + json + "\n</call>\nRate this call. Answer with the JSON object only.";
  }

  private static void requireShort(int length) {
    if (length > LONGEST_CALL) {
      throw new ReviewFailure(
          Origin.CALLER,
          "it is longer than the " + LONGEST_CALL + " characters that are reviewed whole");
    }
  }

  /**
   * JSON has already escaped quotes and line feeds. This leaves no way to write a tag or a chat
   * template's marker either, and makes invisible characters visible.
   */
  private static String escape(String json) {
    StringBuilder escaped = new StringBuilder(json.length() + 16);
    for (int i = 0; i < json.length(); ) {
      int point = json.codePointAt(i);
      if (point == '<'
          || json.startsWith("[INST]", i)
          || json.startsWith("[/INST]", i)
          || isInvisible(point)) {
        for (char unit : Character.toChars(point)) {
          escaped.append("\\u").append(HexFormat.of().toHexDigits(unit));
        }
      } else {
        escaped.appendCodePoint(point);
      }
      i += Character.charCount(point);
    }
    return escaped.toString();
  }

  static boolean isInvisible(int point) {
    return switch (Character.getType(point)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      default -> false;
    };
  }

  private record Masking(UnaryOperator<String> mask) implements TextRewriter {
    @Override
    public String value(@Nullable JsonNode owner, String key, String text) {
      return mask.apply(text);
    }

    @Override
    public String key(String key) {
      return mask.apply(key);
    }
  }
}
