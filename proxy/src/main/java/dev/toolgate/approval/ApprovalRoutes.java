package dev.toolgate.approval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Proof;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import dev.toolgate.approval.Answers.Yes;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API for requests. */
@Controller("/api/v1/approvals")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes("*/*")
final class ApprovalRoutes {
  private final Approvals approvals;
  private final Answers answers;

  ApprovalRoutes(Approvals approvals, Answers answers) {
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
            : Stream.of(Approval.Status.values())
                .filter(each -> each.toString().equals(status))
                .findFirst()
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
  HttpResponse<byte[]> approve(Actor actor, String id, @Body @Nullable String body) {
    ObjectNode json = Bodies.object(body, "code", "passkey", "remember", "pathPrefix");
    return Bodies.ok(
        approvals.item(
            answers.approve(actor, yes(List.of(id), json), Proof.in(json)).requests().get(0)));
  }

  @Post("/{id}/deny")
  HttpResponse<byte[]> deny(Actor actor, String id, @Body @Nullable String body) {
    return Bodies.ok(
        approvals.item(
            answers.deny(actor, id, Bodies.text(Bodies.object(body, "reason"), "reason"))));
  }

  @Post("/approve")
  HttpResponse<byte[]> approveAll(Actor actor, @Body @Nullable String body) {
    ObjectNode json = Bodies.object(body, "ids", "code", "passkey", "remember", "pathPrefix");
    return reply(answers.approve(actor, yes(ids(json), json), Proof.in(json)));
  }

  @Post("/deny")
  HttpResponse<byte[]> denyAll(Actor actor, @Body @Nullable String body) {
    ObjectNode json = Bodies.object(body, "ids", "reason");
    return reply(answers.deny(actor, ids(json), Bodies.text(json, "reason")));
  }

  @Post("/passkey-options")
  HttpResponse<byte[]> passkeyOptions(Actor actor, @Body @Nullable String body) {
    ObjectNode json = Bodies.object(body, "ids", "remember", "pathPrefix");
    return Bodies.ok(answers.passkeyOptions(actor, yes(ids(json), json)));
  }

  private HttpResponse<byte[]> reply(Answers.Batch batch) {
    ObjectNode page = new Page<>(batch.requests(), null).toJson(approvals::item);
    return Bodies.ok(page.set("skipped", Json.array(batch.skipped())));
  }

  private static List<String> ids(ObjectNode json) {
    return json.path("ids").valueStream().map(JsonNode::asText).toList();
  }

  private static Yes yes(List<String> ids, ObjectNode json) {
    return new Yes(
        ids, Remember.of(Bodies.text(json, "remember")), Bodies.text(json, "pathPrefix"));
  }
}
