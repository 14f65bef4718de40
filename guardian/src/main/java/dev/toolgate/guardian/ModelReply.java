package dev.toolgate.guardian;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.guardian.ReviewFailure.Origin;
import io.micronaut.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One HTTP reply from a model's server. Both APIs signal errors and retries in the same way. */
record ModelReply(int status, HttpHeaders headers, JsonNode body) {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,12}(\\.\\d+)?");
  private static final Pattern ABOUT_SCHEMA =
      Pattern.compile("(?i)response_format|json_schema|output.(config|format)|structured output");
  private static final Set<Integer> MISCONFIGURED = Set.of(401, 404, 405, 407, 410);

  boolean retryable() {
    String advice = headers.get("x-should-retry");
    if (advice != null) {
      return advice.equals("true");
    }
    // A spent quota is a 429 too, but waiting does not help.
    return !body.at("/error/code").asText().equals("insufficient_quota")
        && !body.at("/error/details/error_code").asText().equals("enforced_spend_limit_reached")
        && (status == 408 || status == 409 || status == 429 || status >= 500);
  }

  boolean rejectsSchema() {
    return (status == 400 || status == 422) && ABOUT_SCHEMA.matcher(body.toString()).find();
  }

  @Nullable Duration retryAfter(Instant now) {
    String millis = headers.get("retry-after-ms");
    if (millis != null && NUMBER.matcher(millis).matches()) {
      return Duration.ofMillis((long) Double.parseDouble(millis));
    }
    String after = headers.get("retry-after");
    if (after == null) {
      return null;
    }
    if (NUMBER.matcher(after).matches()) {
      return Duration.ofMillis((long) (Double.parseDouble(after) * 1000));
    }
    try {
      Instant then = ZonedDateTime.parse(after, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant();
      return then.isAfter(now) ? Duration.between(now, then) : Duration.ZERO;
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  /**
   * A caller can earn a refusal by its content (400, 403, 413), and can use up a rate or a quota
   * (402, 429). So each status counts as the caller's unless it is known not to be.
   */
  Origin origin() {
    if (status == 408 || status >= 500) {
      return Origin.LOAD;
    }
    return status < 400 || MISCONFIGURED.contains(status) ? Origin.SERVER : Origin.CALLER;
  }

  ReviewFailure failure(@Nullable String apiKey) {
    String answered = "the model's server answered " + status;
    if (status == 401 || status == 403) {
      // The server's own message quotes some of the key.
      return new ReviewFailure(origin(), answered + "; check guardian.apiKey");
    }
    JsonNode error = body.has("error") ? body.path("error") : body;
    String message = error.isTextual() ? error.textValue() : error.path("message").asText("");
    message = apiKey == null ? message : message.replace(apiKey, "[redacted]");
    return new ReviewFailure(
        origin(), message.isEmpty() ? answered : answered + " (" + ModelAnswer.line(message) + ")");
  }
}
