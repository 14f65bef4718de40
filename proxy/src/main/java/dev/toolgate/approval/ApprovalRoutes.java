package dev.toolgate.approval;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.Proof;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import dev.toolgate.approval.Answers.Yes;
import dev.toolgate.json.Json;
import dev.toolgate.policy.rule.CommandPrefix;
import dev.toolgate.policy.text.Words;
import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The API for requests. */
@Controller("/api/v1/approvals")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes("*/*")
final class ApprovalRoutes {
  record ApproveRequest(
      @Nullable JsonNode code,
      @Nullable JsonNode passkey,
      @Nullable String signIn,
      @Nullable String remember,
      @Nullable String pathPrefix,
      @Nullable String commandPrefix) {}

  record ApproveBatchRequest(
      @Nullable List<String> ids,
      @Nullable JsonNode code,
      @Nullable JsonNode passkey,
      @Nullable String signIn,
      @Nullable String remember,
      @Nullable String pathPrefix,
      @Nullable String commandPrefix) {}

  record PasskeyOptionsRequest(
      @Nullable List<String> ids,
      @Nullable String remember,
      @Nullable String pathPrefix,
      @Nullable String commandPrefix) {}

  record DenyRequest(@Nullable String reason) {}

  record DenyBatchRequest(@Nullable List<String> ids, @Nullable String reason) {}

  private final Approvals approvals;
  private final Answers answers;
  private final ConsoleSessions sessions;

  ApprovalRoutes(Approvals approvals, Answers answers, ConsoleSessions sessions) {
    this.sessions = sessions;
    this.approvals = approvals;
    this.answers = answers;
  }

  @Get
  HttpResponse<byte[]> list(
      Actor actor,
      @QueryValue @Nullable String status,
      @QueryValue @Nullable String limit,
      @QueryValue @Nullable String cursor) {
    Approval.Status wanted =
        status == null
            ? null
            : Words.find(Approval.Status.class, status)
                .orElseThrow(
                    () ->
                        Problem.invalid(
                            "status must be one of " + List.of(Approval.Status.values()) + "."));
    return Bodies.ok(
        approvals
            .list(actor, wanted, Page.limit(limit), Page.before(cursor))
            .toJson(approvals::item));
  }

  @Get("/{id}")
  HttpResponse<byte[]> get(Actor actor, String id) {
    return Bodies.ok(approvals.item(approvals.get(actor, id)));
  }

  @Post("/{id}/approve")
  HttpResponse<byte[]> approve(
      HttpRequest<?> request, Actor actor, String id, @Body @Nullable ApproveRequest body) {
    ApproveRequest given =
        requireNonNullElse(body, new ApproveRequest(null, null, null, null, null, null));
    Yes yes = yes(List.of(id), given.remember(), given.pathPrefix(), given.commandPrefix());
    Answers.Batch batch =
        answers.approve(
            actor,
            yes,
            Proof.of(given.code(), given.passkey()).withSignIn(given.signIn()),
            sessions.id(request));
    return Bodies.ok(approvals.item(batch.requests().get(0)));
  }

  @Post("/{id}/deny")
  HttpResponse<byte[]> deny(Actor actor, String id, @Body @Nullable DenyRequest body) {
    return Bodies.ok(approvals.item(answers.deny(actor, id, body == null ? null : body.reason())));
  }

  @Post("/approve")
  HttpResponse<byte[]> approveAll(
      HttpRequest<?> request, Actor actor, @Body ApproveBatchRequest body) {
    Yes yes = yes(body.ids(), body.remember(), body.pathPrefix(), body.commandPrefix());
    return reply(
        answers.approve(
            actor,
            yes,
            Proof.of(body.code(), body.passkey()).withSignIn(body.signIn()),
            sessions.id(request)));
  }

  @Post("/deny")
  HttpResponse<byte[]> denyAll(Actor actor, @Body DenyBatchRequest body) {
    return reply(answers.deny(actor, ids(body.ids()), body.reason()));
  }

  @Post("/passkey-options")
  HttpResponse<byte[]> passkeyOptions(Actor actor, @Body PasskeyOptionsRequest body) {
    return Bodies.ok(
        answers.passkeyOptions(
            actor, yes(body.ids(), body.remember(), body.pathPrefix(), body.commandPrefix())));
  }

  /** Written as a tree, which keeps every digit of the arguments. */
  private HttpResponse<byte[]> reply(Answers.Batch batch) {
    ObjectNode page = new Page<>(batch.requests(), null).toJson(approvals::item);
    page.set("skipped", Json.array(batch.skipped()));
    return Bodies.ok(page);
  }

  private static List<String> ids(@Nullable List<String> given) {
    if (given == null || given.stream().anyMatch(Objects::isNull)) {
      throw Problem.invalid("ids must be a list of requests' ids.");
    }
    return given;
  }

  private static Yes yes(
      @Nullable List<String> ids,
      @Nullable String remember,
      @Nullable String pathPrefix,
      @Nullable String commandPrefix) {
    try {
      return new Yes(
          ids(ids),
          Remember.of(remember),
          pathPrefix,
          commandPrefix == null ? null : CommandPrefix.parse(commandPrefix));
    } catch (IllegalArgumentException e) {
      throw Problem.invalid("The command prefix " + e.getMessage() + ".");
    }
  }
}
