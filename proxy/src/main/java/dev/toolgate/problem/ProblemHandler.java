package dev.toolgate.problem;

import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.json.BadJson;
import dev.toolgate.store.StoreException;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.server.exceptions.ExceptionHandler;
import io.micronaut.http.server.exceptions.response.ErrorContext;
import io.micronaut.http.server.exceptions.response.ErrorResponseProcessor;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletionException;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns every failure of a route, Micronaut's own included, into a {@link Problem}. */
@Singleton
public final class ProblemHandler
    implements ExceptionHandler<RuntimeException, HttpResponse<byte[]>>,
        ErrorResponseProcessor<byte[]> {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemHandler.class);

  /** What a caller is told of an exception. Those that are no fault of the caller's are logged. */
  public static Problem of(Throwable error) {
    if (error instanceof Problem problem) {
      return problem;
    }
    if (error instanceof ConfigException || error instanceof BadJson) {
      return Problem.invalid(String.valueOf(error.getMessage()));
    }
    if (error instanceof JdbiException || error instanceof StoreException) {
      LOG.warn("The database failed: {}", Threads.reason(error));
      return new Problem(503, "The database is unavailable. Try again.");
    }
    if (error instanceof CompletionException && error.getCause() != null) {
      return of(error.getCause());
    }
    LOG.error("A request failed unexpectedly", error);
    return new Problem(500, "The request failed unexpectedly. The gateway's log has the cause.");
  }

  @Override
  @SuppressWarnings("rawtypes") // The interface is raw.
  public HttpResponse<byte[]> handle(HttpRequest request, RuntimeException error) {
    return of(error).response();
  }

  @Override
  public MutableHttpResponse<byte[]> processResponse(
      ErrorContext context, MutableHttpResponse<?> response) {
    String detail =
        response.code() >= 500 || !context.hasErrors()
            ? response.reason()
            : context.getErrors().get(0).getMessage();
    return response
        .contentType(Problem.MEDIA_TYPE)
        .body(new Problem(response.code(), detail).body());
  }
}
