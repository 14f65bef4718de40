package dev.toolgate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.People;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Page;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.Permission;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The people's side of approvals: seeing requests. Methods that read them block. */
@Singleton
public final class Approvals {

  private static final int MOST_PAGE_BYTES = 8 << 20;
  private static final int MOST_SCANNED = 5000;

  private final Database database;
  private final ApprovalTable table;
  private final Lifecycle lifecycle;
  private final Answers answers;
  private final People people;
  private final Settings settings;
  private final Redactor redactor;
  private final Clock clock;

  Approvals(
      Database database,
      ApprovalTable table,
      Lifecycle lifecycle,
      Answers answers,
      People people,
      Settings settings,
      Redactor redactor,
      Clock clock) {
    this.database = database;
    this.table = table;
    this.lifecycle = lifecycle;
    this.answers = answers;
    this.people = people;
    this.settings = settings;
    this.redactor = redactor;
    this.clock = clock;
  }

  public @Nullable Approval find(String id) {
    return database.<@Nullable Approval>read(handle -> lifecycle.find(handle, id));
  }

  /** Throws a 404 problem for a request that is unknown, or not this person's to see. */
  public Approval get(Actor actor, String id) {
    return database.read(handle -> answers.visible(handle, actor, id));
  }

  /** All that are pending, newest first, without their details: {@link #find} one to have those. */
  public List<Approval> pending() {
    return database.read(table::openHeads).stream()
        .filter(head -> lifecycle.current(head).status() == Status.PENDING)
        .toList();
  }

  public int countPending() {
    return database.read(handle -> table.countPending(handle, clock.instant()));
  }

  /** Those that the person may see, newest first. A page may be short and still have a next. */
  public Page<Approval> list(Actor actor, @Nullable Status status, int limit, long before) {
    boolean open = status == Status.PENDING || status == Status.APPROVED;
    String only = actor.can(Permission.APPROVALS_DECIDE) ? null : actor.name();
    int window = status == null ? limit + 1 : MOST_SCANNED;
    return database.read(
        handle -> {
          List<Approval> heads =
              open ? table.openHeads(handle) : table.heads(handle, before, only, window);
          List<Approval> items = new ArrayList<>();
          long bytes = 0;
          for (Approval head : heads) {
            if (head.seq() >= before
                || !Eligibility.maySee(actor, head)
                || (status != null && lifecycle.current(head).status() != status)) {
              continue;
            }
            if (items.size() == limit || bytes > MOST_PAGE_BYTES) {
              return new Page<>(items, Long.toString(head.seq() + 1));
            }
            Approval whole = lifecycle.find(handle, head.id());
            if (whole != null) {
              items.add(whole);
              bytes += Json.bytes(whole.arguments()).length;
            }
          }
          return new Page<>(
              items,
              !open && heads.size() == window ? Long.toString(heads.get(window - 1).seq()) : null);
        });
  }

  /** The names of those who may approve, the requester first. */
  public List<String> approvers(Approval approval) {
    return people.all().stream()
        .filter(person -> mayApprove(person, approval))
        .map(Actor::name)
        .sorted(Comparator.comparing(name -> !name.equals(approval.requester())))
        .toList();
  }

  public boolean mayApprove(Actor actor, Approval approval) {
    return Eligibility.mayApprove(actor, approval);
  }

  public boolean mayRemember(Approval approval) {
    return !approval.hard() && Eligibility.permitsAllowances(approval.terms().approval());
  }

  /** The request's page in the console. */
  public URI url(Approval approval) {
    return URI.create(
        settings.current().publicUrl().toString().replaceFirst("/*$", "")
            + "/approvals/"
            + approval.id());
  }

  /** The request as the API, the console and hooks show it, with secrets masked. */
  public ObjectNode item(Approval approval) {
    ObjectNode item =
        Json.object()
            .put("id", approval.id())
            .put("status", approval.status().toString())
            .put("connection", approval.connection())
            .put("requester", approval.requester())
            .put("sender", approval.sender())
            .put("server", approval.server())
            .put("tool", approval.tool());
    CallMask mask = CallMask.of(approval.details().facts());
    item.set("arguments", redactor.arguments(approval.arguments(), mask));
    item.put("rule", approval.rule())
        .put("reason", masked(approval.details().reason()))
        .put("risk", approval.risk().toString())
        .put("guardianReason", masked(approval.details().guardianReason()))
        .put("hard", approval.hard())
        .put("mayRemember", mayRemember(approval))
        .put("secondFactor", approval.secondFactor())
        .put("quorum", approval.terms().approval().quorum());
    item.set("approvers", Json.array(approvers(approval)));
    item.set("approvedBy", Json.array(approval.approvedBy()));
    item.set("facts", redactor.derived(approval.details().facts().toJson(), mask));
    return item.put("decidedBy", approval.decidedBy())
        .put("note", approval.note())
        .put("createdAt", approval.createdAt().toString())
        .put("expiresAt", approval.expiresAt().toString())
        .put("url", url(approval).toString());
  }

  private @Nullable String masked(@Nullable String text) {
    return text == null ? null : redactor.mask(text);
  }
}
