package dev.toolgate.endpoint.peer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.TestClient;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The messages of one HTTP answer, JSON or a stream, as they arrive. */
public final class Events implements AutoCloseable, Flow.Subscriber<String> {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final BlockingQueue<JsonNode> messages = new LinkedBlockingQueue<>();
  private final CompletableFuture<HttpResponse.ResponseInfo> head = new CompletableFuture<>();
  private CompletableFuture<?> whole;

  static Events of(HttpRequest request) {
    Events events = new Events();
    events.whole =
        HTTP.sendAsync(
            request,
            info -> {
              events.head.complete(info);
              return HttpResponse.BodyHandlers.fromLineSubscriber(events).apply(info);
            });
    return events;
  }

  public int status() {
    return head.orTimeout(20, TimeUnit.SECONDS).join().statusCode();
  }

  public String header(String name) {
    status();
    return head.join().headers().firstValue(name).orElse("");
  }

  /** The missing node once the answer has ended. */
  public JsonNode next() {
    return take(messages);
  }

  /** Everything up to the answer's end. */
  public List<JsonNode> rest() {
    List<JsonNode> rest = new ArrayList<>();
    for (JsonNode message = next(); !message.isMissingNode(); message = next()) {
      rest.add(message);
    }
    return rest;
  }

  public JsonNode last() {
    List<JsonNode> rest = rest();
    return rest.get(rest.size() - 1);
  }

  public JsonNode result() {
    JsonNode response = last();
    assertThat(response.has("result")).as("a result, in %s", response).isTrue();
    return response.get("result");
  }

  public String text() {
    return TestClient.text(result());
  }

  public int errorCode() {
    return last().at("/error/code").asInt();
  }

  public static JsonNode take(BlockingQueue<JsonNode> messages) {
    try {
      JsonNode message = messages.poll(20, TimeUnit.SECONDS);
      assertThat((Object) message).as("a message").isNotNull();
      return message;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Disconnects. */
  @Override
  public void close() {
    whole.cancel(true);
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(String line) {
    if (line.matches("(?s)(data: )?[\\[{].*")) {
      messages.add(Json.read(line.replaceFirst("^data: ", "")));
    }
  }

  @Override
  public void onError(Throwable error) {
    onComplete();
  }

  @Override
  public void onComplete() {
    messages.add(MissingNode.getInstance());
  }
}
