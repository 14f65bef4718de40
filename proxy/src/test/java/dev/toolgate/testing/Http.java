package dev.toolgate.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Plain HTTP requests to servers that a test has started. */
public final class Http {
  /** Each process that runs tests counts from a place of its own. */
  private static final AtomicLong NEXT_PORT = new AtomicLong(ProcessHandle.current().pid() * 997);

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Http() {}

  /** A whole response. */
  public record Response(int status, HttpHeaders headers, String text) {
    /** The body, or the last event of a stream. */
    public JsonNode json() {
      boolean stream = header("Content-Type").startsWith("text/event-stream");
      return Json.read(
          stream
              ? text.lines()
                  .filter(line -> line.startsWith("data:"))
                  .reduce((a, b) -> b)
                  .orElseThrow()
                  .substring(5)
              : text);
    }

    public String header(String name) {
      return headers.firstValue(name).orElse("");
    }
  }

  /** Headers come as name, value, name, value; a later one replaces an earlier. */
  public static Response send(String method, String url, String body, String... headers) {
    return sendAsync(method, url, body, headers).join();
  }

  public static CompletableFuture<Response> sendAsync(
      String method, String url, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(Duration.ofSeconds(60))
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body));
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return CLIENT
        .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(
            response -> new Response(response.statusCode(), response.headers(), response.body()));
  }

  /** A port below the kernel's ephemeral range, so that no outgoing socket takes it meanwhile. */
  public static int freePort() {
    while (true) {
      int port = 10_000 + (int) (NEXT_PORT.getAndIncrement() % 22_000);
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // Try the next.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
