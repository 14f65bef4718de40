package dev.toolgate.console;

import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import dev.toolgate.approval.Allowances;
import dev.toolgate.approval.Answers;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approvals;
import dev.toolgate.approval.Escalations;
import dev.toolgate.console.view.Card;
import dev.toolgate.settings.Settings;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The inbox and each request's page. They only show: the script answers through the API. */
@SignedIn
@Controller
@ExecuteOn(TaskExecutors.BLOCKING)
final class ApprovalPages {
  private static final int PAGE = 50;
  private static final int MOST_WATCHED = 200;

  record Waiting(List<String> ids, Map<String, String> versions) {}

  private final Pages pages;
  private final Approvals approvals;
  private final Allowances allowances;
  private final Escalations escalations;
  private final Settings settings;
  private final Answers answers;
  private final ConsoleSessions sessions;

  ApprovalPages(
      Pages pages,
      Approvals approvals,
      Allowances allowances,
      Escalations escalations,
      Settings settings,
      Answers answers,
      ConsoleSessions sessions) {
    this.answers = answers;
    this.sessions = sessions;
    this.pages = pages;
    this.approvals = approvals;
    this.allowances = allowances;
    this.escalations = escalations;
    this.settings = settings;
  }

  /** Oldest first, so that a new request goes at the end and moves nothing. */
  @Get("/")
  HttpResponse<String> inbox(Actor actor) {
    List<Card> cards =
        waiting(actor).stream()
            .limit(PAGE)
            .map(approvals::find)
            .filter(Objects::nonNull)
            .map(approval -> card(approval, Card.IN_A_LIST))
            .toList();
    return pages
        .of("approval/inbox")
        .with("cards", cards)
        .with("serverless", settings.current().servers().isEmpty())
        .showTo(actor);
  }

  /** Gives the ids that wait for the person, and the versions of the requests that a page shows. */
  @Get("/inbox/waiting")
  HttpResponse<byte[]> poll(Actor actor, @QueryValue(defaultValue = "") String shown) {
    Map<String, String> versions = new HashMap<>();
    for (Approval head :
        approvals.heads(actor, Stream.of(shown.split(",")).limit(MOST_WATCHED).toList())) {
      versions.put(head.id(), Card.version(head, approvals.quorum(head)));
    }
    return Bodies.ok(new Waiting(waiting(actor), versions));
  }

  /** Tells the script whether to ask for a passkey or a code before it allows these requests. */
  @Get("/inbox/proof")
  HttpResponse<byte[]> proof(
      HttpRequest<?> request, Actor actor, @QueryValue(defaultValue = "") String ids) {
    record Need(boolean needed) {}
    List<Approval> heads =
        approvals.heads(actor, Stream.of(ids.split(",")).limit(MOST_WATCHED).toList());
    return Bodies.ok(new Need(answers.needsProof(heads, sessions.id(request))));
  }

  @Get("/inbox/card")
  HttpResponse<String> arrival(Actor actor, @QueryValue String id) {
    return pages
        .of("approval/card")
        .with("card", card(approvals.get(actor, id), Card.IN_A_LIST))
        .showTo(actor);
  }

  @Get("/approvals")
  HttpResponse<String> history(Actor actor, @QueryValue @Nullable String cursor) {
    Page<Approval> page = approvals.list(actor, null, PAGE, Page.before(cursor));
    return pages
        .of("approval/history")
        .with(
            "cards", page.items().stream().map(approval -> card(approval, Card.IN_A_LIST)).toList())
        .with("next", page.next())
        .showTo(actor);
  }

  @Get("/approvals/{id}")
  HttpResponse<String> request(Actor actor, String id, @QueryValue(defaultValue = "1") int part) {
    return pages
        .of("approval/page")
        .with("card", card(approvals.get(actor, id), Math.max(1, part)))
        .showTo(actor);
  }

  @Get("/allowances")
  HttpResponse<String> allowances(Actor actor) {
    return pages
        .of("approval/allowances")
        .with("allowances", allowances.list(actor))
        .with("moved", escalations.list(actor))
        .showTo(actor);
  }

  private List<String> waiting(Actor actor) {
    return approvals.pending().stream()
        .filter(head -> approvals.mayApprove(actor, head) || head.requester().equals(actor.name()))
        .sorted(Comparator.comparingLong(Approval::seq))
        .map(Approval::id)
        .toList();
  }

  private Card card(Approval approval, int sheet) {
    return Card.of(
        sheet == Card.IN_A_LIST ? approvals.listed(approval) : approvals.view(approval), sheet);
  }
}
