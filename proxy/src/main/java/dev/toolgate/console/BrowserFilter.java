package dev.toolgate.console;

import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.credential.Links;
import dev.toolgate.json.Json;
import dev.toolgate.origin.Urls;
import dev.toolgate.settings.Settings;
import io.micronaut.core.annotation.Order;
import io.micronaut.core.order.Ordered;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.ResponseFilter;
import io.micronaut.http.annotation.ServerFilter;
import java.util.Map;

/** Gives every response the security headers, and turns a problem into a page for a browser. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(Ordered.HIGHEST_PRECEDENCE + 1)
final class BrowserFilter {
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; manifest-src 'self'; worker-src 'self'; form-action 'self';"
              + " base-uri 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "X-Frame-Options",
          "DENY",
          // Under no-referrer a browser sends "Origin: null", which the Host check refuses.
          "Referrer-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Permissions-Policy",
          "camera=(), microphone=(), geolocation=()");

  private final Pages pages;
  private final Settings settings;
  private final ConsoleSessions sessions;

  BrowserFilter(Pages pages, Settings settings, ConsoleSessions sessions) {
    this.sessions = sessions;
    this.pages = pages;
    this.settings = settings;
  }

  @ResponseFilter
  MutableHttpResponse<?> finish(HttpRequest<?> request, MutableHttpResponse<?> original) {
    MutableHttpResponse<?> response = opensPage(request) ? asPage(request, original) : original;
    HEADERS.forEach(response.getHeaders()::set);
    if (Urls.secure(settings.current().publicUrl())) {
      response.getHeaders().set("Strict-Transport-Security", "max-age=31536000");
    }
    return response;
  }

  private static boolean opensPage(HttpRequest<?> request) {
    return request.getMethod() == HttpMethod.GET
        && request.getHeaders().getAll("Accept").stream()
            .anyMatch(accept -> accept.startsWith("text/html"));
  }

  private MutableHttpResponse<?> asPage(HttpRequest<?> request, MutableHttpResponse<?> response) {
    if (response.code() < 400
        || !(response.body() instanceof byte[] problem)
        || !String.valueOf(response.getHeaders().get("Content-Type")).contains("problem+json")) {
      return response;
    }
    if (response.code() == 401 && !request.getPath().startsWith(Links.PATH)) {
      // A browser cannot send the token as it navigates, so an empty page asks again with it.
      return sessions.lacksToken(request)
          ? pages.of("loader").show()
          : HttpResponse.seeOther(SignInPages.leadingTo(request.getUri()));
    }
    return pages
        .of("problem")
        .with("status", response.code())
        .with("detail", Json.read(problem).path("detail").asText())
        .show()
        .status(response.code());
  }
}
