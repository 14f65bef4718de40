package dev.toolgate.endpoint.relay;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_ELICITATION_CREATE;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_PROGRESS;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_TOOLS_CALL;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.toolgate.endpoint.relay.Visits.Answer;
import dev.toolgate.endpoint.relay.Visits.Page;
import dev.toolgate.gate.Gate;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.call.Request;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Resume;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.store.Sealer;
import io.micronaut.core.util.SupplierUtil;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.spec.McpSchema.ElicitUrlRequest;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Takes a request through the gate so that its user is asked only once to open a server's page. A
 * refusal ends the call. After an acceptance, the call is repeated until the server no longer asks
 * for the page. Each repeat passes the whole gate.
 */
@Singleton
public final class PageVisits {
  private static final String PREFIX = "pages.";
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /**
   * Clients commonly give up on a request at 60 s, so a stateless one is told to come again before
   * that.
   */
  private static final Duration ONE_REQUEST = Duration.ofSeconds(40);

  private static final int LONGEST_PAUSE_SECONDS = 10;
  private static final int MOST_PAGES = 20;

  private record PageKey(String connection, String id) {}

  private final Gate gate;
  private final Sealer sealer;
  private final Clock clock;
  private final Supplier<Cache<PageKey, CompletableFuture<Void>>> completions =
      SupplierUtil.memoized(
          () ->
              Caffeine.newBuilder()
                  .maximumSize(10_000)
                  .expireAfterAccess(PATIENCE)
                  .executor(Runnable::run)
                  .build());

  PageVisits(Gate gate, Sealer sealer, Clock clock) {
    this.gate = gate;
    this.sealer = sealer;
    this.clock = clock;
  }

  /** What takes the ids of the pages that a connection's user has completed. */
  public Consumer<String> listener(String connection) {
    return id -> completion(connection, id).complete(null);
  }

  /**
   * As {@link Gate#handle}.
   *
   * @param request gives the request as it is with this input
   */
  public Mono<Reply> handle(@Nullable Resume resume, Function<@Nullable Resume, Request> request) {
    Request first = request.apply(resume);
    String state = first.state();
    String text =
        state != null && state.startsWith(PREFIX)
            ? sealer.open(purpose(first), state.substring(PREFIX.length()))
            : null;
    if (resume == null || text == null) {
      return gate.handle(first)
          .flatMap(
              reply ->
                  reply instanceof Reply.Result
                      ? Mono.just(reply)
                      : new Attempts(first, request).after(reply, Visits.NONE));
    }
    Visits visits = Visits.read(text).answered(resume.responses());
    Attempts attempts = new Attempts(first, request);
    if (visits.gateState() != null) {
      // A stateless server is told of a refusal too, since it may have another way to go on.
      return attempts.send(visits, resume.responses());
    }
    return visits.that(Answer.DECLINED).isEmpty()
        ? attempts.sendLater(visits)
        : Mono.just(declined(first));
  }

  private CompletableFuture<Void> completion(String connection, String id) {
    return id.isEmpty()
        ? new CompletableFuture<>()
        : completions.get().get(new PageKey(connection, id), key -> new CompletableFuture<>());
  }

  private static String purpose(Request request) {
    return PREFIX + request.connection().identity();
  }

  private static Reply declined(Request request) {
    return ended(
        request,
        "The user declined to open the page that the server needs, so the call has ended. Do not repeat it unless your user asks you to.");
  }

  private static Reply ended(Request request, String text) {
    return request.method().equals(METHOD_TOOLS_CALL)
        ? new Reply.Result(SdkMessages.tree(Refusal.result(text).isError(true).build()))
        : Reply.failure(INTERNAL_ERROR, text);
  }

  /** The attempts at a call during one request of its client's. */
  private final class Attempts {
    private final Request first;
    private final Function<@Nullable Resume, Request> request;
    private final long began = clock.millis();
    private int pauses;

    Attempts(Request first, Function<@Nullable Resume, Request> request) {
      this.first = first;
      this.request = request;
    }

    Mono<Reply> send(Visits visits, @Nullable ObjectNode responses) {
      // If the server asks again for a page that it has reported completed, that is a new question.
      Visits unfinished = visits.without(this::takeCompletion);
      return gate.handle(request.apply(visits.resume(responses)))
          .flatMap(reply -> after(reply, unfinished));
    }

    /**
     * Accepting a page only opens it, so the user is given time unless the server reports it
     * completed.
     */
    Mono<Reply> sendLater(Visits visits) {
      CompletableFuture<Void> due =
          CompletableFuture.allOf(
              visits.that(Answer.ACCEPTED).stream()
                  .map(page -> completion(first.connection().identity(), page.id()))
                  .toArray(CompletableFuture<?>[]::new));
      due.completeOnTimeout(
          null, Math.min(1L << Math.min(pauses++, 4), LONGEST_PAUSE_SECONDS), TimeUnit.SECONDS);
      showWaiting();
      return Mono.fromFuture(due, true)
          .then(Mono.just(visits))
          .publishOn(Schedulers.fromExecutor(first.client().executor()))
          .flatMap(
              same ->
                  first.client().cancelled()
                      ? Mono.just(ended(first, "The call was cancelled."))
                      : send(same, null));
    }

    Mono<Reply> after(Reply reply, Visits earlier) {
      Reply.InputNeeded needed = asInput(reply);
      if (needed == null || needed.requests().valueStream().noneMatch(Visits::isPage)) {
        return Mono.just(reply);
      }
      if (needed.requests().valueStream().filter(Visits::isPage).count() > MOST_PAGES) {
        return Mono.just(
            ended(
                first,
                "The server wants the user to open more than "
                    + MOST_PAGES
                    + " pages, so the call has ended."));
      }
      Visits visits = earlier.asked(needed);
      if (!visits.that(Answer.DECLINED).isEmpty()) {
        return Mono.just(declined(first));
      }
      ObjectNode toShow =
          Json.shallowCopy(needed.requests())
              .without(visits.that(Answer.ACCEPTED).stream().map(Page::key).toList());
      if (!toShow.isEmpty()) {
        // An earlier call may have had the same id.
        visits.that(Answer.OPEN).forEach(this::takeCompletion);
        return Mono.just(askClient(toShow, visits.withWaitingSince(0), needed));
      }
      Visits waiting = visits.waitingSince() == 0 ? visits.withWaitingSince(began) : visits;
      if (clock.millis() - waiting.waitingSince() > PATIENCE.toMillis()) {
        return Mono.just(
            ended(
                first,
                "The user did not finish the server's page within "
                    + PATIENCE.toMinutes()
                    + " minutes, so the call has ended. Tell your user."));
      }
      boolean comeAgain =
          first.session() == null && clock.millis() - began > ONE_REQUEST.toMillis();
      return comeAgain ? Mono.just(askClient(toShow, waiting, needed)) : sendLater(waiting);
    }

    private Reply askClient(ObjectNode requests, Visits visits, Reply.InputNeeded needed) {
      return new Reply.InputNeeded(
          requests, PREFIX + sealer.seal(purpose(first), visits.text()), needed.rest());
    }

    /** A client with a session knows the error that asks for pages, and repeats the call itself. */
    private Reply.@Nullable InputNeeded asInput(Reply reply) {
      if (reply instanceof Reply.InputNeeded needed) {
        return needed;
      }
      ObjectNode requests = Json.object();
      for (ObjectNode page : Protocol.requiredPages(reply)) {
        requests
            .putObject("visit-" + requests.size())
            .put("method", METHOD_ELICITATION_CREATE)
            .set("params", Json.shallowCopy(page).put("mode", ElicitUrlRequest.MODE));
      }
      return first.session() == null ? new Reply.InputNeeded(requests, null, Json.object()) : null;
    }

    private boolean takeCompletion(Page page) {
      PageKey key = new PageKey(first.connection().identity(), page.id());
      CompletableFuture<Void> completion = completions.get().getIfPresent(key);
      return completion != null
          && completion.isDone()
          && completions.get().asMap().remove(key, completion);
    }

    /** Some clients give up on a call that is silent. */
    private void showWaiting() {
      JsonNode token = first.params().path("_meta").get(MetaKeys.PROGRESS_TOKEN);
      if (token != null) {
        first
            .client()
            .notify(
                METHOD_NOTIFICATION_PROGRESS,
                Json.object()
                    .put("progress", pauses / 1e7)
                    .put("message", "Waiting for the user to finish the server's page")
                    .set(MetaKeys.PROGRESS_TOKEN, token));
      }
    }
  }
}
