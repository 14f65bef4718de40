package dev.toolgate.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Page;
import dev.toolgate.audit.AuditLog;
import dev.toolgate.audit.AuditRecord;
import dev.toolgate.audit.Verifier;
import dev.toolgate.config.Permission;
import dev.toolgate.console.view.AuditRow;
import dev.toolgate.console.view.Chart;
import dev.toolgate.console.view.Item;
import dev.toolgate.console.view.Text;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Clock;
import java.util.stream.Collectors;

/** The log: a chart, a search and the check of its chain. Exports are the API's. */
@SignedIn
@Controller("/audit")
@ExecuteOn(TaskExecutors.BLOCKING)
final class AuditPages {
  private static final int PAGE = 50;

  private final Pages pages;
  private final AuditLog log;
  private final Verifier verifier;
  private final Clock clock;

  AuditPages(Pages pages, AuditLog log, Verifier verifier, Clock clock) {
    this.pages = pages;
    this.log = log;
    this.verifier = verifier;
    this.clock = clock;
  }

  @Get
  HttpResponse<String> page(Actor actor, HttpRequest<?> request) {
    actor.require(Permission.AUDIT_READ);
    Form form = new Form(request.getParameters().asMap());
    AuditLog.Filter filter =
        AuditLog.Filter.of(
            form.text("type"),
            form.text("connection"),
            form.text("tool"),
            form.text("since"),
            form.text("text"));
    ObjectNode search = form.entry("type", "connection", "tool", "since", "text");
    Page<AuditRecord> found = log.search(filter, PAGE, Page.before(form.optional("cursor")));
    return pages
        .of("audit/page")
        .with("chart", Chart.of(Chart.Span.of(form.text("span")), clock.instant(), log::counts))
        .with("search", new Item(search))
        .with(
            "query",
            search
                .propertyStream()
                .map(each -> each.getKey() + "=" + Text.inUrl(each.getValue().asText()) + "&")
                .collect(Collectors.joining()))
        .with(
            "records",
            found.items().stream().map(record -> new AuditRow(new Item(record.toJson()))).toList())
        .with("next", found.next())
        .showTo(actor);
  }

  @Get("/verify")
  HttpResponse<String> verify(Actor actor) {
    actor.require(Permission.AUDIT_READ);
    return pages.of("audit/finding").with("finding", verifier.verify()).show();
  }
}
