package dev.toolgate.api;

import com.fasterxml.jackson.databind.JsonMappingException;
import dev.toolgate.problem.Problem;
import io.micronaut.core.annotation.Order;
import io.micronaut.core.order.Ordered;
import io.micronaut.core.type.Argument;
import io.micronaut.core.type.Headers;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.body.MessageBodyReader;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a {@code @Body} record from JSON, whatever the content type says. Duplicate keys, unknown
 * keys and wrong types are refused with 422.
 */
@Singleton
@Consumes(MediaType.ALL)
@Order(Ordered.HIGHEST_PRECEDENCE)
final class RecordReader<T> implements MessageBodyReader<T> {
  @Override
  public boolean isReadable(Argument<T> type, @Nullable MediaType mediaType) {
    return type.getType().isRecord();
  }

  @Override
  public T read(Argument<T> type, @Nullable MediaType mediaType, Headers headers, InputStream in) {
    String[] keys =
        Stream.of(type.getType().getRecordComponents())
            .map(RecordComponent::getName)
            .toArray(String[]::new);
    try {
      return Bodies.MAPPER.treeToValue(Bodies.object(in.readAllBytes(), keys), type.getType());
    } catch (JsonMappingException e) {
      if (e.getCause() instanceof Problem problem) {
        throw problem;
      }
      String key = e.getPath().isEmpty() ? "The body" : e.getPath().get(0).getFieldName();
      throw Problem.invalid(key + " is not of the type that openapi.json gives.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
