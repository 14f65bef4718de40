package dev.toolgate.hooks.chat;

import dev.toolgate.access.People;
import dev.toolgate.access.Proof;
import dev.toolgate.actor.Actor;
import dev.toolgate.approval.Answers;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.approval.Approvals;
import dev.toolgate.approval.Remember;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.hooks.chat.AnswerTargets.Target;
import dev.toolgate.hooks.delivery.Deliveries;
import dev.toolgate.hooks.delivery.DeliveryCause;
import dev.toolgate.hooks.delivery.Wording;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Acts on what mapped people say in a chat. Anyone else gets no reaction, and costs no query. */
@Singleton
final class ChatAnswers {
  private record Speaker(String hook, String person) {}

  /** A yes that still lacks its code. It is bound to one request, whatever is posted meanwhile. */
  private record Begun(Target target, Choice choice, Instant at) {}

  private final Map<Speaker, Begun> begun = new ConcurrentHashMap<>();
  private final AnswerTargets targets;
  private final Approvals approvals;
  private final Answers answers;
  private final People people;
  private final Deliveries deliveries;
  private final Database database;
  private final Clock clock;

  ChatAnswers(
      AnswerTargets targets,
      Approvals approvals,
      Answers answers,
      People people,
      Deliveries deliveries,
      Database database,
      Clock clock) {
    this.targets = targets;
    this.approvals = approvals;
    this.answers = answers;
    this.people = people;
    this.deliveries = deliveries;
    this.database = database;
    this.clock = clock;
  }

  void hear(HookConfig.Chat hook, IncomingMessage incoming) {
    String user = hook.chat().equals(incoming.chat()) ? hook.people().get(incoming.person()) : null;
    Actor actor = user == null ? null : people.find(user);
    ChatAnswer answer = ChatAnswer.parse(incoming.text(), !incoming.about().isEmpty());
    if (actor == null || answer == null || !firstTime(hook.name(), incoming)) {
      return;
    }
    Speaker speaker = new Speaker(hook.name(), incoming.person());
    Target target = targets.find(hook.name(), actor.name(), incoming);
    Choice choice = answer.choice();
    // Whoever is asked for a code may well reply to that question, and repeat their yes.
    boolean toAQuestion = target == null && !incoming.about().isEmpty() && answer.code() != null;
    if (choice == null || toAQuestion) {
      Begun earlier = begun.get(speaker);
      if (earlier == null || !continues(earlier, target, incoming)) {
        return;
      }
      target = earlier.target();
      choice = choice == null ? earlier.choice() : choice;
    }
    if (target != null) {
      begun.remove(speaker);
      String remark = act(speaker, actor, target, choice, answer);
      if (remark != null) {
        String text = Wording.name(actor.name()) + ": " + remark;
        deliveries.add(
            hook.name(), target.approval().id(), DeliveryCause.REPLY, incoming.thread(), text);
      }
    }
  }

  private boolean continues(Begun earlier, @Nullable Target target, IncomingMessage incoming) {
    boolean aboutAnother =
        !incoming.about().isEmpty()
            && target != null
            && !target.approval().id().equals(earlier.target().approval().id());
    return !aboutAnother && clock.instant().isBefore(earlier.at().plus(AnswerTargets.FRESH));
  }

  /** Returns what to say back; nothing if the request's own message will show it. */
  private @Nullable String act(
      Speaker speaker, Actor actor, Target target, Choice choice, ChatAnswer answer) {
    Approval approval = target.approval();
    if (target.doubt() != null) {
      return target.doubt() + " Which one do you mean? Reply to its message, or use its buttons.";
    }
    if (approval.status() != Status.PENDING) {
      return "That request is already settled. " + ChatChannel.outcome(approval) + ".";
    }
    try {
      if (choice == Choice.NO) {
        answers.deny(actor, approval.id(), answer.reason());
        return null;
      }
      if (!target.whole()) {
        return "That call is shortened here. Follow its link to read all of it and approve it.";
      }
      if (!approvals.mayApprove(actor, approval)) {
        return "You are not one of those who can approve that request.";
      }
      if (approval.secondFactor()) {
        begun.put(speaker, new Begun(target, choice, clock.instant()));
        if (answer.code() == null) {
          return "Now reply with the six digits from your authenticator.";
        }
      }
      Remember remember = choice == Choice.ALWAYS ? Remember.ALWAYS : Remember.ONCE;
      var yes = new Answers.Yes(List.of(approval.id()), remember, null);
      Approval after =
          answers.approve(actor, yes, new Proof(answer.code(), null)).requests().get(0);
      begun.remove(speaker);
      return after.status() == Status.PENDING ? "Counted. Someone else must agree too." : null;
    } catch (Problem refusal) {
      return Visible.shortened(refusal.detail(), 300);
    }
  }

  // Services deliver at least once. Marking comes first: a lost answer can be given again, but a
  // repeated one could meet another request.
  private boolean firstTime(String hook, IncomingMessage incoming) {
    long now = clock.millis();
    return database.write(
        handle -> {
          handle.execute(
              "DELETE FROM chat_answers WHERE heard_at < ?", now - Deliveries.KEPT.toMillis());
          return 1
              == handle.execute(
                  "INSERT INTO chat_answers VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                  hook,
                  incoming.chat() + " " + incoming.id(),
                  now);
        });
  }
}
