package dev.toolgate.hooks.chat;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.hooks.delivery.HookHealth;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.store.Leases;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one connection open for each bot whose lease this replica holds. */
@Singleton
public final class ChatConnections implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ChatConnections.class);
  private static final Duration FIRST_WAIT = Duration.ofSeconds(1);

  /** At this rate a bot stays below Discord's 1,000 sessions a day. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  private static final Duration AFTER_REFUSAL = Duration.ofMinutes(15);

  private record Connection(List<ChatChannel> hooks, Thread thread) {}

  private final Map<String, Connection> open = new HashMap<>();
  private final ChatAnswers answers;
  private final Leases leases;
  private final HookHealth health;
  private boolean closed;

  ChatConnections(ChatAnswers answers, Leases leases, HookHealth health) {
    this.answers = answers;
    this.leases = leases;
    this.health = health;
  }

  /** Opens and closes connections to fit these hooks, and renews the leases. */
  public synchronized void serve(List<ChatChannel> chats) {
    if (closed) {
      return;
    }
    Map<String, List<ChatChannel>> bots =
        chats.stream().collect(groupingBy(ChatChannel::bot, HashMap::new, toList()));
    bots.keySet().removeIf(bot -> !leases.hold("chat " + bot));
    open.entrySet()
        .removeIf(
            entry -> {
              boolean ended = !entry.getValue().hooks().equals(bots.get(entry.getKey()));
              if (ended) {
                stop(entry.getValue().thread());
              }
              return ended;
            });
    bots.forEach(
        (bot, hooks) ->
            open.computeIfAbsent(
                bot, unused -> new Connection(hooks, Threads.start("chat", () -> listen(hooks)))));
  }

  @PreDestroy
  @Override
  public synchronized void close() {
    serve(List.of());
    closed = true;
  }

  // Repeated, since a library that the thread is in may swallow one interrupt.
  private static void stop(Thread thread) {
    for (int tries = 0; tries < 20 && thread.isAlive(); tries++) {
      thread.interrupt();
      Uninterruptibles.joinUninterruptibly(thread, Duration.ofMillis(100));
    }
  }

  private void listen(List<ChatChannel> hooks) {
    Duration wait = FIRST_WAIT;
    try {
      while (true) {
        long began = System.nanoTime();
        Duration asked = connect(hooks);
        if (System.nanoTime() - began > LONGEST_WAIT.toNanos()) {
          wait = FIRST_WAIT;
        }
        Thread.sleep(Collections.max(List.of(wait, asked)).toMillis());
        wait = Collections.min(List.of(wait.multipliedBy(2), LONGEST_WAIT));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Serves one connection to its end, and returns how long the service wants to be left alone. */
  private Duration connect(List<ChatChannel> hooks) {
    try {
      try {
        hooks
            .get(0)
            .messenger()
            .listen(
                heard -> hooks.forEach(hook -> answers.hear(hook.config(), heard)),
                () -> hooks.forEach(hook -> health.worked(hook.config().name())));
      } catch (Undelivered e) {
        if (!Thread.currentThread().isInterrupted()) {
          String error = "cannot hear answers: " + e.getMessage();
          hooks.forEach(hook -> health.failed(hook.config().name(), null, error));
        }
        return e.permanent() ? AFTER_REFUSAL : e.retryAfter();
      }
    } catch (RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        LOG.warn(
            "Hook {} must reconnect: {}",
            hooks.get(0).config().name(),
            health.shown(Threads.reason(e)));
      }
    }
    return Duration.ZERO;
  }
}
