package dev.toolgate.hooks.push;

import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Produces;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.io.InputStream;

/**
 * What makes the console an installable app. These need no credential, since a browser fetches a
 * manifest without one, and the worker is at the root so that it covers every page.
 */
@Controller
@Produces(MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class WebAppRoutes {
  private static final String SCRIPT = "text/javascript; charset=utf-8";

  @Get("/sw.js")
  HttpResponse<byte[]> worker() throws IOException {
    return file("sw.js", SCRIPT);
  }

  @Get("/push.js")
  HttpResponse<byte[]> script() throws IOException {
    return file("push.js", SCRIPT);
  }

  @Get("/manifest.webmanifest")
  HttpResponse<byte[]> manifest() throws IOException {
    return file("manifest.webmanifest", "application/manifest+json");
  }

  @Get("/icons/{size:[0-9]+}.png")
  HttpResponse<byte[]> icon(String size) throws IOException {
    return file("icon-" + size + ".png", "image/png");
  }

  private static HttpResponse<byte[]> file(String name, String type) throws IOException {
    try (InputStream in = WebAppRoutes.class.getResourceAsStream("/hooks/" + name)) {
      if (in == null) {
        throw Problem.notFound("There is no such file.");
      }
      return HttpResponse.ok(in.readAllBytes())
          .contentType(type)
          .header("Cache-Control", "no-cache")
          .header("X-Content-Type-Options", "nosniff");
    }
  }
}
