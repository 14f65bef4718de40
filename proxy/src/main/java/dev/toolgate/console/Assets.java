package dev.toolgate.console;

import dev.toolgate.crypto.Hashes;
import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The style sheets and scripts, from the jar. */
@Controller
@ExecuteOn(TaskExecutors.BLOCKING)
final class Assets {
  private static final String HTMX = "/META-INF/resources/webjars/htmx.org/2.0.8/dist/htmx.esm.js";
  private static final Map<String, String> TYPES =
      Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  @Get(value = "/assets/{name:.+}", produces = MediaType.ALL)
  HttpResponse<byte[]> file(HttpRequest<?> request, String name) throws IOException {
    String type = TYPES.get(name.replaceFirst("^[a-z-]+\\.", ""));
    String resource = name.equals("htmx.js") ? HTMX : "/console/" + name;
    try (InputStream in = type == null ? null : Assets.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw Problem.notFound("There is no such file.");
      }
      byte[] content = in.readAllBytes();
      String tag = '"' + Hashes.sha256Hex(content) + '"';
      MutableHttpResponse<byte[]> response =
          tag.equals(request.getHeaders().get("If-None-Match"))
              ? HttpResponse.notModified()
              : HttpResponse.ok(content).contentType(type + "; charset=utf-8");
      return response.header("ETag", tag).header("Cache-Control", "no-cache");
    }
  }
}
