package dev.toolgate.api;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.io.InputStream;

/** The API's own description, which a test holds to the routes and to who may call them. */
@Controller("/api/v1/openapi.json")
@ExecuteOn(TaskExecutors.BLOCKING)
final class OpenApiRoute {
  @Get
  HttpResponse<byte[]> describe() throws IOException {
    try (InputStream yaml = OpenApiRoute.class.getResourceAsStream("/openapi.yaml")) {
      return Bodies.ok(new YAMLMapper().readTree(yaml));
    }
  }
}
