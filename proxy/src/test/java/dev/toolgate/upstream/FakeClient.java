package dev.toolgate.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.Reply;
import dev.toolgate.testing.TestClient;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import reactor.core.publisher.Mono;

/** A client's side of one request, which records what it is told and accepts what it is asked. */
final class FakeClient implements Downstream {
  final List<String> heard = new CopyOnWriteArrayList<>();
  final String connection;
  final String session;
  private final CompletableFuture<Void> cancellation = new CompletableFuture<>();
  String logLevel;
  boolean silent;
  Path root;

  FakeClient(String connection, String session) {
    this.connection = connection;
    this.session = session;
  }

  FakeClient(String connection) {
    this(connection, null);
  }

  void cancel() {
    cancellation.complete(null);
  }

  @Override
  public ObjectNode capabilities() {
    return Json.readObject("{\"elicitation\":{},\"sampling\":{},\"roots\":{}}");
  }

  @Override
  public String logLevel() {
    return logLevel;
  }

  @Override
  public void notify(String method, ObjectNode params) {
    heard.add(method + " " + Json.text(params));
  }

  @Override
  public Mono<Reply> ask(String method, ObjectNode params) {
    notify(method, params);
    if (root != null) {
      return Mono.just(
          new Reply.Result(TestClient.json("{'roots':[{'uri':'" + root.toUri() + "'}]}")));
    }
    return silent
        ? Mono.never()
        : Mono.just(new Reply.Result(Json.object().put("answeredBy", connection)));
  }

  @Override
  public boolean cancelled() {
    return cancellation.isDone();
  }

  @Override
  public void onCancel(Runnable action) {
    var unused = cancellation.thenRun(action);
  }

  @Override
  public Executor executor() {
    return Runnable::run;
  }
}
