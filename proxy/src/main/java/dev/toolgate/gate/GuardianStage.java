package dev.toolgate.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Requests;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.guardian.GuardianRule;
import dev.toolgate.guardian.Review;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.GuardianMode;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Has the call's risk reviewed, as the policy's guardian mode says. */
@Singleton
final class GuardianStage implements Stage {
  private final Reviewer reviewer;
  private final Requests requests;
  private final Database database;
  private final Audit audit;
  private final Redactor redactor;
  private final Denials denials;

  GuardianStage(
      Reviewer reviewer,
      Requests requests,
      Database database,
      Audit audit,
      Redactor redactor,
      Denials denials) {
    this.reviewer = reviewer;
    this.requests = requests;
    this.database = database;
    this.audit = audit;
    this.redactor = redactor;
    this.denials = denials;
  }

  static GuardianRule rule(PolicyConfig policy) {
    return new GuardianRule(
        policy.guardian().mode(), policy.guardian().askOnRisk(), policy.guardian().askOnError());
  }

  @Override
  public String name() {
    return "guardian";
  }

  @Override
  public CompletableFuture<@Nullable Refusal> check(ToolCall call) {
    GuardianRule rule = rule(call.policy());
    if (!rule.reviews(call.inspection().kind()) || call.continues != null) {
      return PASS;
    }
    Approval.Subject subject = call.subject();
    CompletableFuture<@Nullable Approval> prior =
        database.<Approval>async(() -> requests.live(subject)).toFuture();
    if (rule.mode() == GuardianMode.MONITOR) {
      Facts facts = call.facts();
      prior.thenAccept(
          request -> {
            if (request == null) {
              review(call, facts, rule);
            }
          });
      return PASS;
    }
    return prior.<@Nullable Refusal>thenCompose(
        request -> {
          // It was reviewed before a person was asked, and the approval stage will hold it to their
          // answer.
          call.prior = request;
          return request != null
              ? PASS
              : review(call, call.facts(), rule)
                  .<@Nullable Refusal>thenApply(review -> apply(call, rule, review));
        });
  }

  private CompletableFuture<Review> review(ToolCall call, Facts facts, GuardianRule rule) {
    return reviewer
        .guardian()
        .review(call.tool.fullName(), call.arguments, facts, redactor::mask)
        .toFuture()
        .thenApply(
            review -> {
              ObjectNode detail =
                  Json.object()
                      .put("mode", rule.mode().toString())
                      .put("risk", review.risk().toString())
                      .put("reason", review.reason())
                      .put("error", review.error())
                      .put("verdict", rule.verdict(review).toString());
              audit.note(call.attempt.event(Event.Type.GUARDIAN_REVIEW, detail));
              return review;
            });
  }

  private @Nullable Refusal apply(ToolCall call, GuardianRule rule, Review review) {
    Verdict verdict = rule.verdict(review);
    call.review = review;
    call.guardianAsks = verdict == Verdict.APPROVE;
    return verdict == Verdict.DENY
        ? denials.deny(
            call.attempt,
            Event.Type.ACCESS_DENIED,
            "guardian",
            "guardian." + rule.mode(),
            explain(review))
        : null;
  }

  static String explain(Review review) {
    return review.error() != null && review.risk() == Risk.NONE
        ? review.reason()
        : "The guardian rates the risk " + review.risk() + ". " + review.reason();
  }
}
