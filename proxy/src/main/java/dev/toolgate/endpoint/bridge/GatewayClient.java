package dev.toolgate.endpoint.bridge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.json.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;

/**
 * HTTP to the gateway. A request is repeated only while it has certainly not been acted on: when no
 * socket could be opened, or the gateway itself has said so.
 */
final class GatewayClient {
  private static final long PAUSE_MILLIS = 250;

  /** The gateway cannot be reached or has refused, so nothing has run. */
  static final class NotSent extends IOException {
    private static final long serialVersionUID = 1;

    NotSent(String message) {
      super(message);
    }
  }

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(5))
          .build();
  private final URI endpoint;
  private final String token;
  private final Duration patience;

  GatewayClient(URI endpoint, String token, Duration patience) {
    this.endpoint = endpoint;
    this.token = token;
    this.patience = patience;
  }

  GatewayResponse post(Map<String, String> headers, byte[] body)
      throws IOException, InterruptedException {
    return send(request(headers).POST(BodyPublishers.ofByteArray(body)).build());
  }

  /** Posts a message of the bridge's own, and throws if the gateway refuses it. */
  GatewayResponse post(Map<String, String> headers, JsonNode message)
      throws IOException, InterruptedException {
    GatewayResponse answer = post(headers, Json.bytes(message));
    if (answer.refused()) {
      throw new NotSent(answer.error().path("message").asText());
    }
    return answer;
  }

  GatewayResponse get(Map<String, String> headers) throws IOException, InterruptedException {
    return send(request(headers).build());
  }

  void delete(Map<String, String> headers) throws IOException, InterruptedException {
    http.send(
        request(headers).DELETE().timeout(Duration.ofSeconds(2)).build(),
        BodyHandlers.discarding());
  }

  private HttpRequest.Builder request(Map<String, String> headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint)
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json, text/event-stream");
    headers.forEach(request::header);
    return request;
  }

  private GatewayResponse send(HttpRequest request) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      try {
        GatewayResponse answer =
            new GatewayResponse(http.send(request, BodyHandlers.ofInputStream()));
        if (!answer.refusedWith(503) || System.nanoTime() - deadline > 0) {
          return answer;
        }
      } catch (ConnectException | HttpConnectTimeoutException e) {
        if (System.nanoTime() - deadline > 0) {
          throw new NotSent(
              "Toolgate is not answering at %s, so nothing was run. Start it with toolgate serve, or correct TOOLGATE_URL"
                  .formatted(endpoint));
        }
      } catch (SSLHandshakeException e) {
        throw new NotSent("No secure connection to " + endpoint + ": " + Threads.reason(e));
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }
}
