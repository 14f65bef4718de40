package dev.toolgate.upstream.session;

import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_CANCELLED;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_PROMPTS_GET;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_RESOURCES_READ;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_TOOLS_CALL;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_NOTIFICATION_ROOTS_LIST_CHANGED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.read.Durations;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.Resume;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.Permit;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.link.Deadlines;
import dev.toolgate.upstream.link.Inbox;
import dev.toolgate.upstream.link.OutgoingMessage;
import dev.toolgate.upstream.link.Transport;
import dev.toolgate.upstream.link.TransportEnding;
import io.modelcontextprotocol.modern.McpSchema.CancelledNotificationParams;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.spec.McpSchema;
import io.netty.util.Timeout;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * JSON-RPC with one server over one transport. Requests get ids and progress tokens of their own,
 * since many clients share the session. None is ever sent again.
 */
public final class ServerSession {
  private static final Duration DELIVERY = Duration.ofSeconds(30);

  /** How long a cancelled call waits to learn its task, without which that cannot be cancelled. */
  private static final Duration TASK_ANNOUNCED = Duration.ofSeconds(5);

  private static final Set<String> USE_ROOTS =
      Set.of(METHOD_TOOLS_CALL, METHOD_PROMPTS_GET, METHOD_RESOURCES_READ);

  private final ServerConfig server;
  private final RelayedFeatures relay;
  private final PendingRequests calls = new PendingRequests();
  private final AskedPages pages = new AskedPages(calls);

  /**
   * By their ids, the outcomes of the calls that may go on as tasks once their requests have been
   * answered.
   */
  private final Map<Long, Mono<Outcome>> mayBeTasks = new ConcurrentHashMap<>();

  private final AtomicLong ids = new AtomicLong();
  private final CompletableFuture<Transport> transport = new CompletableFuture<>();
  private final CompletableFuture<TransportEnding> ending = new CompletableFuture<>();
  private final RootsHandover roots =
      new RootsHandover(
          calls,
          ids::incrementAndGet,
          () -> notifyServer(METHOD_NOTIFICATION_ROOTS_LIST_CHANGED, null).outcome().toFuture());
  private final Inbox inbox;
  private volatile boolean stateless;
  private volatile boolean listsTools;

  /** Opens a transport that delivers to the inbox. */
  public interface Opener {
    Transport open(Inbox inbox) throws IOException;
  }

  /** {@code news} receives the notifications that belong to no call. */
  public ServerSession(ServerConfig server, Opener opener, BiConsumer<String, ObjectNode> news)
      throws IOException {
    this.server = server;
    relay = new RelayedFeatures(server.relay());
    inbox =
        new MessageDispatcher(
            calls,
            relay,
            new ServerMessages(calls, relay, roots, pages, this::tell, news),
            ending,
            this::stateless);
    transport.complete(opener.open(inbox));
  }

  public Transport transport() {
    return transport.join();
  }

  /** Whether the session takes no more requests. */
  public boolean ended() {
    return ending.isDone();
  }

  /** Why the session has ended, or null if it has not. */
  public @Nullable TransportEnding ending() {
    return ending.getNow(null);
  }

  /** Runs the action when the session ends, or now if it has. */
  public void whenEnded(Runnable action) {
    var unused = ending.thenRun(action);
  }

  public boolean stateless() {
    return stateless;
  }

  void speakStateless() {
    stateless = true;
  }

  Duration timeout() {
    return server.timeout();
  }

  RelayedFeatures relay() {
    return relay;
  }

  /** Forgets a handshake that the server has refused. */
  void startOver() {
    stateless = false;
    transport().startOver();
  }

  /** Whether the server has answered {@code tools/list} in this session. */
  boolean listsTools() {
    return listsTools;
  }

  void listedTools() {
    listsTools = true;
  }

  /** Takes no more requests, since the server no longer knows the session. */
  void forgotten() {
    inbox.ended(
        new TransportEnding(TransportEnding.Kind.FORGOTTEN, "the server has lost the session"));
  }

  /** Whether the server is working for no client. */
  public boolean idle() {
    return calls.idle();
  }

  /** A client's session has other roots than it last gave. */
  public void rootsChanged(String session) {
    roots.changed(session);
  }

  /** The call itself sends the request. The Mono only reports its outcome. */
  public Mono<Outcome> forward(Permit permit, Downstream client) {
    JsonNode token = permit.params().path("_meta").get(MetaKeys.PROGRESS_TOKEN);
    PendingRequest.Caller caller =
        new PendingRequest.Caller(
            permit.connection(),
            permit.session(),
            client,
            token == null ? null : new ProgressRelay(client, token));
    return roots.wanted() && USE_ROOTS.contains(permit.method())
        ? Mono.fromFuture(
            roots.handTo(caller).thenCompose(ready -> send(permit, caller).toFuture()), true)
        : send(permit, caller);
  }

  private Mono<Outcome> send(Permit permit, PendingRequest.Caller caller) {
    Downstream client = caller.client();
    if (client.cancelled()) {
      return Mono.just(new Outcome.NotSent("the client cancelled the call"));
    }
    Resume resume = permit.resume();
    if (!stateless && resume != null && resume.state() != null) {
      return Mono.just(
          new Outcome.NotSent("the server has been replaced since it asked for input"));
    }
    long id = ids.incrementAndGet();
    ObjectNode params = permit.params();
    if (caller.progress() != null) {
      params = Json.shallowCopy(params);
      StatelessEnvelope.ownMeta(params).put(MetaKeys.PROGRESS_TOKEN, id);
    }
    boolean asksForTask = !stateless && permit.tool() != null && permit.tool().requiresTask();
    if (stateless) {
      params = StatelessEnvelope.params(permit.method(), params, relay, client, resume);
    } else if (asksForTask) {
      params = Json.shallowCopy(params);
      params.putObject("task").put("ttl", server.timeout().plus(DELIVERY).toMillis());
    }
    OutgoingMessage message = request(id, permit.method(), params, permit.tool());
    PendingRequest call = new PendingRequest(message, permit.method(), caller);
    Mono<Outcome> outcome =
        asksForTask || (stateless && permit.tool() != null) ? throughTask(call) : message.outcome();
    Runnable giveUp = () -> message.fail("the client cancelled the call");
    client.onCancel(
        () -> {
          if (asksForTask && message.sent()) {
            Deadlines.after(TASK_ANNOUNCED, giveUp);
          } else {
            giveUp.run();
          }
        });
    start(call, server.timeout());
    return outcome;
  }

  /** The request's outcome or, if its answer announces a task, the task's. */
  private Mono<Outcome> throughTask(PendingRequest request) {
    CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    Mono<Outcome> reported = Mono.fromFuture(outcome, true);
    mayBeTasks.put(request.message().id(), reported);
    var unused = outcome.thenRun(() -> mayBeTasks.remove(request.message().id()));
    long began = System.nanoTime();
    request
        .message()
        .whenSettled(
            first -> {
              JsonNode announced = ServerTask.announced(first, stateless);
              if (announced == null) {
                outcome.complete(first);
              } else {
                follow(
                    request,
                    announced,
                    server.timeout().minusNanos(System.nanoTime() - began),
                    outcome::complete);
              }
            });
    return reported;
  }

  private void follow(
      PendingRequest request, JsonNode announced, Duration left, Consumer<Outcome> then) {
    // The task stays among the calls under its request's id, which is also its progress token.
    OutgoingMessage whole = new OutgoingMessage(request.message().id(), new byte[0], Map.of());
    whole.depart();
    ServerTask task =
        new ServerTask(
            this,
            announced.path("taskId").asText(),
            new PendingRequest(whole, request.method(), request.caller()));
    calls.add(task);
    Timeout deadline =
        Deadlines.after(
            left,
            () ->
                whole.fail(
                    "the server's task did not finish within "
                        + Durations.format(server.timeout())));
    whole.whenSettled(
        outcome -> {
          deadline.cancel();
          pages.noteAnswer(task.call(), outcome);
          calls.remove(task);
          then.accept(outcome);
        });
    task.begin(announced);
  }

  /** Sends a request of the gateway's own. To cancel it, fail the message. */
  public OutgoingMessage request(String method, ObjectNode params, Duration timeout) {
    OutgoingMessage message = prepare(method, params, null);
    start(new PendingRequest(message, method, null), timeout);
    return message;
  }

  /**
   * A request of the gateway's own that has yet to be started. It declares the client's
   * capabilities, if it is made for one.
   */
  OutgoingMessage prepare(String method, ObjectNode params, @Nullable Downstream client) {
    ObjectNode full =
        stateless ? StatelessEnvelope.params(method, params, relay, client, null) : params;
    return request(ids.incrementAndGet(), method, full, null);
  }

  private OutgoingMessage request(long id, String method, ObjectNode params, @Nullable Tool tool) {
    ObjectNode body = Rpc.request(id, method, params);
    return new OutgoingMessage(
        id,
        Json.bytes(body),
        stateless ? StatelessEnvelope.headers(method, params, tool) : Map.of());
  }

  void start(PendingRequest call, Duration timeout) {
    OutgoingMessage message = call.message();
    calls.add(call);
    Timeout deadline =
        Deadlines.after(
            timeout,
            () -> message.fail("the server did not answer within " + Durations.format(timeout)));
    message.whenSettled(
        outcome -> {
          deadline.cancel();
          settled(call, outcome);
        });
    // Checked after the call is registered, so that an ending either sees it or is seen by it.
    if (ending.isDone()) {
      message.fail(ending.join().reason(), ending.join().error());
    } else if (!message.settled()) {
      transport().send(message);
    }
  }

  private void settled(PendingRequest call, Outcome outcome) {
    boolean running = outcome instanceof Outcome.Unknown && !call.message().answered();
    pages.noteAnswer(call, outcome);
    calls.remove(call, running);
    if (!(outcome instanceof Outcome.Answered)) {
      call.message().hangUp();
    }
    boolean hangingUpCancels = stateless && transport().streamsPerRequest();
    if (running
        && !hangingUpCancels
        && !ending.isDone()
        && !call.method().equals(McpSchema.METHOD_INITIALIZE)) {
      notifyServer(
          METHOD_NOTIFICATION_CANCELLED,
          new CancelledNotificationParams(call.message().id(), null));
    }
  }

  OutgoingMessage notifyServer(String method, @Nullable Record params) {
    return tell(Rpc.notification(method, params));
  }

  private OutgoingMessage tell(ObjectNode body) {
    OutgoingMessage message = new OutgoingMessage(0, Json.bytes(body), Map.of());
    Timeout deadline =
        Deadlines.after(
            DELIVERY,
            () -> {
              message.fail("the server did not take a message");
              message.hangUp();
            });
    transport().send(message);
    message.whenSettled(outcome -> deadline.cancel());
    return message;
  }

  /** Completes when the clients' calls now in flight have their outcomes. */
  public Mono<Void> drained() {
    return Mono.when(
            calls.all().stream()
                .filter(call -> call.caller() != null)
                .map(call -> call.message().outcome())
                .toList())
        .and(Mono.when(List.copyOf(mayBeTasks.values())));
  }

  /** Gives up the requests in flight, and takes no more. It does not close the transport. */
  public void abandon(String reason) {
    inbox.ended(new TransportEnding(TransportEnding.Kind.LOST, reason));
  }
}
