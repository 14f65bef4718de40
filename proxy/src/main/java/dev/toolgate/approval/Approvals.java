package dev.toolgate.approval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.People;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Page;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.audit.Excerpt;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.Permission;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Panel;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The people's side of approvals: seeing requests. Methods that read them block. */
@Singleton
public final class Approvals {

  private static final int MOST_SCANNED = 5000;
  private static final int LONGEST_DESCRIPTION = 1000;

  private final Database database;
  private final ApprovalTable table;
  private final Lifecycle lifecycle;
  private final Answers answers;
  private final People people;
  private final Upstreams upstreams;
  private final Settings settings;
  private final Redactor redactor;
  private final Clock clock;

  Approvals(
      Database database,
      ApprovalTable table,
      Lifecycle lifecycle,
      Answers answers,
      People people,
      Upstreams upstreams,
      Settings settings,
      Redactor redactor,
      Clock clock) {
    this.database = database;
    this.table = table;
    this.lifecycle = lifecycle;
    this.answers = answers;
    this.people = people;
    this.upstreams = upstreams;
    this.settings = settings;
    this.redactor = redactor;
    this.clock = clock;
  }

  public @Nullable Approval find(String id) {
    return database.<@Nullable Approval>read(handle -> lifecycle.find(handle, id));
  }

  /** Throws a 404 problem for a request that is unknown, or not this person's to see. */
  public Approval get(Actor actor, String id) {
    return database.read(handle -> lifecycle.whole(handle, answers.visible(handle, actor, id)));
  }

  /** All that are pending, newest first, without their details: {@link #find} one to have those. */
  public List<Approval> pending() {
    return database.read(table::openHeads).stream()
        .filter(head -> lifecycle.current(head).status() == Status.PENDING)
        .toList();
  }

  /** Those of these requests that the person may see, without their details. */
  public List<Approval> heads(Actor actor, List<String> ids) {
    return database
        .read(handle -> ids.stream().flatMap(id -> table.head(handle, id).stream()).toList())
        .stream()
        .filter(head -> lifecycle.eligibility().maySee(actor, head))
        .map(lifecycle::current)
        .toList();
  }

  public int countPending() {
    return database.read(handle -> table.countPending(handle, clock.instant()));
  }

  /** Those that the person may see, newest first. A page may be short and still have a next. */
  public Page<Approval> list(Actor actor, @Nullable Status status, int limit, long before) {
    boolean open = status == Status.PENDING || status == Status.APPROVED;
    boolean decides = actor.can(Permission.APPROVALS_DECIDE);
    boolean named =
        !decides && !open && people.rights().named(people.rights().namedApprovers(), actor.name());
    String only = decides || named ? null : actor.name();
    int window = status == null && !named ? limit + 1 : MOST_SCANNED;
    return database.read(
        handle -> {
          List<Approval> heads =
              open ? table.openHeads(handle) : table.heads(handle, before, only, window);
          List<Approval> items = new ArrayList<>();
          long cost = 0;
          for (Approval head : heads) {
            if (head.seq() >= before
                || !lifecycle.eligibility().maySee(actor, head)
                || (status != null && lifecycle.current(head).status() != status)) {
              continue;
            }
            if (items.size() == limit || cost > Approval.PAGE_COST) {
              return new Page<>(items, Long.toString(head.seq() + 1));
            }
            Approval whole = lifecycle.find(handle, head.id());
            if (whole != null) {
              items.add(whole);
              cost += whole.details().cost();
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

  public Quorum quorum(Approval approval) {
    List<String> votes = approval.approvedBy();
    List<String> agreed =
        approval.status() == Status.PENDING ? lifecycle.validVotes(approval) : votes;
    List<String> approvers = approvers(approval);
    Eligibility eligibility = lifecycle.eligibility();
    List<Panel> panels = approval.terms().approval().panels();
    boolean plain = panels.size() == 1 && panels.get(0).who() != Panel.Who.NAMED;
    return new Quorum(
        approval.terms().approval().quorum(),
        approvers,
        agreed,
        votes.stream().filter(name -> !agreed.contains(name)).toList(),
        plain
            ? List.of()
            : panels.stream()
                .map(
                    panel ->
                        new Quorum.Share(
                            panel.people(),
                            panel.quorum(),
                            eligibility.on(panel, approvers, approval),
                            eligibility.on(panel, agreed, approval)))
                .toList());
  }

  public boolean mayApprove(Actor actor, Approval approval) {
    return lifecycle.eligibility().mayApprove(actor, approval);
  }

  public boolean mayRemember(Approval approval) {
    return !approval.hard() && Eligibility.permitsAllowances(approval.terms().approval());
  }

  /** The request's page in the console. */
  public URI url(Approval approval) {
    return settings.current().publicUrl().resolve("/approvals/" + approval.id());
  }

  public ApprovalView view(Approval approval) {
    return view(approval, /* brief= */ false);
  }

  /** The {@link #view} for a list, in which a large request has only its beginning. */
  public ApprovalView listed(Approval approval) {
    return view(approval, approval.isLarge());
  }

  private ApprovalView view(Approval approval, boolean brief) {
    Approval.Details details = approval.details();
    CallMask mask = CallMask.of(details.facts());
    UnaryOperator<JsonNode> masker = json -> redactor.arguments(json, mask);
    JsonNode arguments =
        brief ? Excerpt.of(details.arguments(), masker).json() : masker.apply(details.arguments());
    Facts facts = brief ? details.facts().brief() : details.facts();
    return new ApprovalView(
        approval.withoutDetails(),
        quorum(approval),
        arguments,
        brief,
        !arguments.equals(details.arguments()),
        facts.withTextsOf(redactor.derived(facts.toJson(), mask)),
        redactor.mask(details.reason()),
        masked(details.guardianReason()),
        description(approval),
        mayRemember(approval),
        url(approval));
  }

  /** The {@link #view} as JSON. A request without its details has no members for them. */
  public ObjectNode item(Approval approval) {
    ObjectNode item = view(approval).toJson();
    return approval.details().equals(Approval.Details.NONE)
        ? item.without(List.of("arguments", "facts", "reason", "guardianReason", "toolDescription"))
        : item;
  }

  /** Only of the definition under which the request was made. */
  private @Nullable String description(Approval approval) {
    Facts facts = approval.details().facts();
    boolean understood =
        facts.kind() != ToolKind.OTHER
            && !(facts.commands().isEmpty() && facts.paths().isEmpty() && facts.urls().isEmpty());
    Tool tool = upstreams.catalog().tool(approval.tool());
    if (understood || tool == null || !tool.digest().equals(approval.subject().definition())) {
      return null;
    }
    String text = redactor.mask(tool.listed().path("description").asText("")).strip();
    return text.isEmpty()
        ? null
        : Visible.shortened(text.replaceAll("\\s+", " "), LONGEST_DESCRIPTION);
  }

  private @Nullable String masked(@Nullable String text) {
    return text == null ? null : redactor.mask(text);
  }
}
