package dev.toolgate.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.text.Visible;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON in and out of routes. A configuration entry is taken as text, which keeps it exact. */
public final class Bodies {
  static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .withCoercionConfig(
              LogicalType.Textual,
              text ->
                  text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
          .build();

  private Bodies() {}

  /** The body as an object; an absent one is empty. If keys are given, no others are accepted. */
  public static ObjectNode object(byte @Nullable [] body, String... keys) {
    if (body == null || body.length == 0) {
      return Json.object();
    }
    if (!(Json.readRequest(body, 0, body.length) instanceof ObjectNode object)) {
      throw Problem.invalid("The body must be a JSON object.");
    }
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (keys.length > 0 && !List.of(keys).contains(member.getKey())) {
        throw Problem.invalid(
            "Unknown key \""
                + Visible.shortened(member.getKey(), 60)
                + "\"; expected "
                + String.join(", ", keys)
                + ".");
      }
    }
    return object;
  }

  /** The same for a body that may be left out, which Micronaut cannot give as bytes. */
  public static ObjectNode object(@Nullable String body, String... keys) {
    return object(body == null ? null : body.getBytes(UTF_8), keys);
  }

  /** A member that must be a string if it is there. */
  public static @Nullable String text(ObjectNode body, String key) {
    if (body.hasNonNull(key) && !body.path(key).isTextual()) {
      throw Problem.invalid(key + " must be a string.");
    }
    return body.path(key).textValue();
  }

  /**
   * A record's components as JSON, with times in ISO 8601 and each enum as its {@code toString}.
   */
  public static MutableHttpResponse<byte[]> ok(Record body) {
    try {
      return ok(MAPPER.writeValueAsBytes(body));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static MutableHttpResponse<byte[]> ok(JsonNode body) {
    return ok(Json.bytes(body));
  }

  private static MutableHttpResponse<byte[]> ok(byte[] json) {
    return HttpResponse.ok(json)
        .contentType(MediaType.APPLICATION_JSON_TYPE)
        .header("Cache-Control", "no-store");
  }
}
