package dev.toolgate.problem;

import dev.toolgate.json.Json;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;

/** A refused API request, answered as RFC 9457 describes. The detail is a sentence for a person. */
public final class Problem extends RuntimeException {
  static final String MEDIA_TYPE = "application/problem+json";
  private static final long serialVersionUID = 1;

  private final int status;
  private final String detail;

  public Problem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
    this.detail = detail;
  }

  public static Problem forbidden(String detail) {
    return new Problem(403, detail);
  }

  public static Problem notFound(String detail) {
    return new Problem(404, detail);
  }

  public static Problem conflict(String detail) {
    return new Problem(409, detail);
  }

  public static Problem invalid(String detail) {
    return new Problem(422, detail);
  }

  public int status() {
    return status;
  }

  public String detail() {
    return detail;
  }

  public MutableHttpResponse<byte[]> response() {
    return HttpResponse.<byte[]>status(HttpStatus.valueOf(status))
        .contentType(MEDIA_TYPE)
        .body(body());
  }

  byte[] body() {
    return Json.bytes(
        Json.object()
            .put("type", "about:blank")
            .put("title", HttpStatus.valueOf(status).getReason())
            .put("status", status)
            .put("detail", detail));
  }
}
