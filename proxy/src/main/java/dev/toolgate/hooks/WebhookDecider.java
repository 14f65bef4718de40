package dev.toolgate.hooks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.DecidingHooks;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.hooks.delivery.HookHealth;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.settings.Settings;
import dev.toolgate.text.Visible;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Asks all deciding webhooks at once. The strictest answer wins: one denial denies, and a call is
 * allowed only if all allow it, since a hook that is down might have denied it.
 */
@Singleton
final class WebhookDecider implements DecidingHooks, AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final ExecutorService askers = Executors.newCachedThreadPool(Threads.daemon("decider"));
  private final Channels channels;
  private final HookHealth health;
  private final Settings settings;

  WebhookDecider(Channels channels, HookHealth health, Settings settings) {
    this.channels = channels;
    this.health = health;
    this.settings = settings;
  }

  @Override
  public boolean active() {
    for (HookConfig hook : settings.current().hooks().values()) {
      if (hook instanceof HookConfig.Webhook webhook && webhook.decides()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Mono<Ruling> decide(ObjectNode item) {
    return Mono.fromFuture(() -> askAll(item));
  }

  private CompletableFuture<Ruling> askAll(ObjectNode item) {
    List<Webhook> hooks =
        channels.ofType(Webhook.class).stream().filter(hook -> hook.config().decides()).toList();
    if (hooks.isEmpty()) {
      return CompletableFuture.completedFuture(new Ruling(Choice.ASK, "", null));
    }
    Tally tally = new Tally(hooks.size());
    hooks.forEach(hook -> askers.execute(() -> ask(hook, item, tally)));
    return tally.result;
  }

  @PreDestroy
  @Override
  public void close() {
    askers.shutdownNow();
  }

  private void ask(Webhook hook, ObjectNode item, Tally tally) {
    String name = hook.config().name();
    Ruling ruling = new Ruling(Choice.ASK, name, null);
    String error = null;
    try {
      ruling = ruling(name, hook.ask(item, TIMEOUT).json());
    } catch (Undelivered | RuntimeException e) {
      error = Threads.reason(e);
    } finally {
      tally.count(ruling);
    }
    if (askers.isShutdown()) {
      return;
    }
    if (error != null) {
      health.failed(name, null, "no decision, so a person is asked: " + error);
    } else if (!health.status(name).equals("ok")) {
      health.worked(name);
    }
  }

  private static Ruling ruling(String hook, JsonNode answer) throws Undelivered {
    Choice choice =
        switch (answer.path("decision").asText()) {
          case "allow" -> Choice.ALLOW;
          case "deny" -> Choice.DENY;
          case "ask" -> Choice.ASK;
          default -> throw new Undelivered("expected JSON whose decision is allow, deny or ask");
        };
    String reason = answer.path("reason").textValue();
    return new Ruling(choice, hook, reason == null ? null : Visible.shortened(reason, 500));
  }

  private static final class Tally {
    final CompletableFuture<Ruling> result = new CompletableFuture<>();
    private int awaited;
    private @Nullable Ruling strictest;

    Tally(int awaited) {
      this.awaited = awaited;
    }

    synchronized void count(Ruling ruling) {
      if (strictest == null || ruling.choice() != Choice.ALLOW) {
        strictest = ruling;
      }
      if (--awaited == 0 || ruling.choice() == Choice.DENY) {
        result.complete(strictest);
      }
    }
  }
}
