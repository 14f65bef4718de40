package dev.toolgate.hooks.delivery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.json.Json;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.channels.UnresolvedAddressException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The hooks' HTTP client, made on first use. It follows no redirect, bounds a response's time and
 * size, and names only the host in an error, since a path can hold a token.
 */
@Singleton
public final class HookHttpClient {
  /** The most that is kept of a response or of a WebSocket message, in bytes or characters. */
  public static final int LARGEST_ANSWER = 4 << 20;

  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final Clock clock;
  private @Nullable HttpClient client;

  public HookHttpClient(Clock clock) {
    this.clock = clock;
  }

  public static HttpRequest.Builder json(String method, URI url, JsonNode body) {
    return json(method, url, Json.bytes(body));
  }

  public static HttpRequest.Builder json(String method, URI url, byte[] body) {
    return HttpRequest.newBuilder(url)
        .header("Content-Type", "application/json; charset=utf-8")
        .method(method, BodyPublishers.ofByteArray(body));
  }

  public ServiceResponse send(HttpRequest.Builder request) throws Undelivered {
    return send(request, TIMEOUT);
  }

  /** Returns a response of any status. */
  public ServiceResponse send(HttpRequest.Builder builder, Duration timeout) throws Undelivered {
    HttpRequest request = builder.build();
    var body = new ByteArrayOutputStream();
    var bounded =
        BodyHandlers.ofByteArrayConsumer(
            chunk ->
                chunk.filter(more -> body.size() < LARGEST_ANSWER).ifPresent(body::writeBytes));
    var response = await(client().sendAsync(request, bounded), request.uri(), timeout);
    return new ServiceResponse(
        response.statusCode(), response.headers(), body.toByteArray(), clock.instant());
  }

  public WebSocket connect(URI url, WebSocket.Listener listener) throws Undelivered {
    var opening = client().newWebSocketBuilder().connectTimeout(TIMEOUT).buildAsync(url, listener);
    return await(opening, url, TIMEOUT.plusSeconds(1));
  }

  /** Waits for an exchange with a host, and gives it up after the timeout. */
  public static void await(Mono<?> exchange, URI url, Duration timeout) throws Undelivered {
    await(exchange.toFuture(), url, timeout);
  }

  private static <T> T await(CompletableFuture<T> exchange, URI url, Duration timeout)
      throws Undelivered {
    try {
      return exchange.get(timeout.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw new Undelivered("cannot reach " + url.getHost() + ": " + describe(e.getCause()));
    } catch (TimeoutException e) {
      throw new Undelivered(url.getHost() + " did not answer within " + timeout.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Undelivered("Toolgate stopped waiting for " + url.getHost());
    } finally {
      exchange.cancel(true);
    }
  }

  // The JDK's client gives these two no message.
  private static String describe(@Nullable Throwable error) {
    if (error instanceof ConnectException) {
      for (Throwable cause = error; cause != null; cause = cause.getCause()) {
        if (cause instanceof UnresolvedAddressException) {
          return "no such host";
        }
      }
      return "no connection could be made";
    }
    return error == null ? "unknown cause" : Threads.reason(error);
  }

  private synchronized HttpClient client() {
    if (client == null) {
      // HTTP/2 would add an Upgrade header to plain requests, which some receivers refuse.
      client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
    return client;
  }
}
