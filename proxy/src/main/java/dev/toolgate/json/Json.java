package dev.toolgate.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.limits.Limits;
import dev.toolgate.text.Visible;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON trees without changing them: every digit and the order of keys are kept.
 */
public final class Json {
  private static final int WRAPPING_DEPTH = 8;
  private static final Pattern LIKE_JSON =
      Pattern.compile("|true|false|null|-?\\d[\\d.eE+-]*|\".*\"|\\[.*]|\\{.*}");
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  // Callers limit a message's size, so Jackson's limits on its parts are lifted.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxTokenCount(Long.MAX_VALUE)
                  .build())
          .build();

  private Json() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  public static ObjectNode objectOrEmpty(@Nullable JsonNode node) {
    return node instanceof ObjectNode object ? object : object();
  }

  public static ArrayNode array() {
    return NODES.arrayNode();
  }

  public static ArrayNode array(Collection<String> texts) {
    ArrayNode array = array();
    texts.forEach(array::add);
    return array;
  }

  /** A copy that shares the members' values. */
  public static ObjectNode shallowCopy(ObjectNode object) {
    return object().setAll(object);
  }

  /** Reads one value, or throws {@link BadJson}. Of duplicate keys the last counts. */
  public static JsonNode read(byte[] bytes, int offset, int length) {
    return parse(() -> FACTORY.createParser(bytes, offset, length), false);
  }

  public static JsonNode read(byte[] bytes) {
    return read(bytes, 0, bytes.length);
  }

  public static JsonNode read(InputStream in) {
    return parse(() -> FACTORY.createParser(in), false);
  }

  public static JsonNode read(String text) {
    return parse(() -> FACTORY.createParser(text), false);
  }

  /** Reads a reply of Toolgate's API, which wraps values that may be at the depth limit. */
  public static JsonNode readWrapped(byte[] bytes) {
    return parse(() -> FACTORY.createParser(bytes), false, 1 - WRAPPING_DEPTH);
  }

  /** Reads an object that Toolgate itself wrote. */
  public static ObjectNode readObject(String text) {
    return (ObjectNode) read(text);
  }

  /** As {@link #read}, but refuses duplicate keys, which two readers could take differently. */
  public static JsonNode readRequest(byte[] bytes, int offset, int length) {
    return parse(() -> FACTORY.createParser(bytes, offset, length), true);
  }

  public static byte[] bytes(JsonNode node) {
    return bytes(node, false);
  }

  /** One line of text, in which control characters and surrogates are escaped. */
  public static String text(JsonNode node) {
    return new String(bytes(node), UTF_8);
  }

  /**
   * Whether people can be shown a value without quotes: a string that is not blank, and cannot be
   * taken for a number, a list or other JSON.
   */
  public static boolean isPlainText(JsonNode node) {
    return node.isTextual() && !LIKE_JSON.matcher(node.textValue().strip()).matches();
  }

  /** A hash that is equal for two trees only if they differ in nothing but the order of keys. */
  public static String digest(JsonNode node) {
    return Hashes.sha256Hex(bytes(node, true));
  }

  /** Writes the value and flushes, but does not close, the stream. */
  public static void write(JsonNode node, OutputStream out) throws IOException {
    write(node, out, false);
  }

  private static byte[] bytes(JsonNode node, boolean sorted) {
    ByteArrayBuilder out =
        new ByteArrayBuilder(JsonRecyclerPools.threadLocalPool().acquirePooled());
    try {
      write(node, out, sorted);
      return out.getClearAndRelease();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(JsonNode node, OutputStream out, boolean sorted) throws IOException {
    try (JsonGenerator generator = FACTORY.createGenerator(out)) {
      emit(node, generator, sorted);
    }
  }

  private static void emit(JsonNode node, JsonGenerator out, boolean sorted) throws IOException {
    switch (node.getNodeType()) {
      case OBJECT -> {
        out.writeStartObject();
        Collection<Map.Entry<String, JsonNode>> members = node.properties();
        if (sorted) {
          members = members.stream().sorted(Map.Entry.comparingByKey()).toList();
        }
        for (Map.Entry<String, JsonNode> member : members) {
          out.writeFieldName(member.getKey());
          emit(member.getValue(), out, sorted);
        }
        out.writeEndObject();
      }
      case ARRAY -> {
        out.writeStartArray();
        for (JsonNode element : node) {
          emit(element, out, sorted);
        }
        out.writeEndArray();
      }
      case STRING -> emit(node.textValue(), out);
      case NUMBER -> out.writeNumber(node.asText());
      case BOOLEAN -> out.writeBoolean(node.booleanValue());
      case NULL, MISSING -> out.writeNull();
      case BINARY, POJO -> throw new IllegalArgumentException("not JSON: " + node.getNodeType());
    }
  }

  private static void emit(String text, JsonGenerator out) throws IOException {
    if (text.length() < LongStrings.SHORTEST) {
      out.writeString(text);
      return;
    }
    out.writeRawValue("\"");
    out.flush();
    LongStrings.write(text, 0, text.length(), (OutputStream) out.getOutputTarget());
    out.writeRaw('"');
  }

  private interface Source {
    JsonParser open() throws IOException;
  }

  private static JsonNode parse(Source source, boolean uniqueKeys) {
    return parse(source, uniqueKeys, 1);
  }

  private static JsonNode parse(Source source, boolean uniqueKeys, int depth) {
    try (JsonParser parser = source.open()) {
      if (parser.nextToken() == null) {
        throw new BadJson("Invalid JSON: there is no value", true);
      }
      JsonNode value = value(parser, depth, uniqueKeys);
      if (parser.nextToken() != null) {
        throw new BadJson(
            "Invalid JSON: more follows the value" + at(parser.currentLocation()), true);
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new BadJson("Invalid JSON" + at(e.getLocation()), true);
    } catch (IOException e) {
      throw new BadJson("Invalid JSON: it cannot be read as text", true);
    }
  }

  private static JsonNode value(JsonParser parser, int depth, boolean uniqueKeys)
      throws IOException {
    JsonToken token = parser.currentToken();
    // A tree takes many times the memory of its text if the values are tiny.
    long most = uniqueKeys ? Limits.REQUEST_JSON_TOKENS : Limits.RESULT_JSON_TOKENS;
    if (parser.currentTokenCount() > most) {
      throw new BadJson("JSON has more keys, values and brackets than the limit of " + most, false);
    }
    if (token.isStructStart() && depth > Limits.JSON_DEPTH) {
      throw new BadJson("JSON is nested deeper than the limit of " + Limits.JSON_DEPTH, false);
    }
    return switch (token) {
      case START_OBJECT -> {
        Map<String, JsonNode> members = new FewMembers();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          if (members instanceof FewMembers && members.size() == FewMembers.MOST) {
            members = new LinkedHashMap<>(members);
          }
          parser.nextToken();
          if (members.put(key, value(parser, depth + 1, uniqueKeys)) != null && uniqueKeys) {
            throw new BadJson("Duplicate JSON key \"" + Visible.shortened(key, 60) + "\"", false);
          }
        }
        yield new ObjectNode(NODES, members);
      }
      case START_ARRAY -> {
        ArrayNode array = array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(parser, depth + 1, uniqueKeys));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(LongStrings.read(parser));
      case VALUE_NUMBER_INT -> integer(parser.getText());
      case VALUE_NUMBER_FLOAT -> new ExactNumber(parser.getText(), false);
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(token == JsonToken.VALUE_TRUE);
      default -> NODES.nullNode();
    };
  }

  private static JsonNode integer(String digits) {
    if (digits.length() > 18 || digits.equals("-0")) {
      return new ExactNumber(digits, true);
    }
    long value = Long.parseLong(digits);
    return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
  }

  private static String at(@Nullable JsonLocation place) {
    return place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
  }
}
