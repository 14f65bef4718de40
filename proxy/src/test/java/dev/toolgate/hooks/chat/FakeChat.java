package dev.toolgate.hooks.chat;

import dev.toolgate.hooks.standin.StandIn;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the stand-ins for the chat services share: a chat's messages, and its rate limit. */
abstract class FakeChat extends StandIn {
  /**
   * A bot's message as a person sees it.
   *
   * @param live the text in which the service makes markup, links and mentions
   * @param verbatim the text in which it makes none
   */
  record Shown(String id, String live, String verbatim, List<String> buttons) {}

  /** What the bot did against the service's documentation. */
  final List<String> faults = new CopyOnWriteArrayList<>();

  final List<Shown> messages = new CopyOnWriteArrayList<>();
  volatile Clock clock = Clock.systemUTC();
  private final List<Instant> posts = new ArrayList<>();
  private final List<Instant> edits = new ArrayList<>();
  private Instant blockedUntil = Instant.EPOCH;
  private int throttleSeconds;

  /** The entry of {@code hooks} for this chat. People 1 to 4 are mapped, and 5 is a stranger. */
  abstract String entry();

  abstract String token();

  abstract boolean listening();

  /** Writes in the chat, or in another. The returned action delivers it, as often as it is run. */
  abstract Runnable write(int person, String text, Shown replyTo, boolean elsewhere);

  abstract void press(int person, Shown message, String button);

  void say(int person, String text, Shown replyTo) {
    write(person, text, replyTo, false).run();
  }

  /** Answers the next message with the service's 429. */
  synchronized void throttle(int seconds) {
    throttleSeconds = seconds;
  }

  protected static String people(String prefix) {
    return "people: {#1: boss, #2: second, #3: dev, #4: other}".replace("#", prefix);
  }

  /** Counts a write, and returns how many seconds the bot must wait instead; zero if it may. */
  protected synchronized int admit(String id, int perMinute) {
    List<Instant> writes = knows(id) ? edits : posts;
    Instant now = clock.instant();
    writes.removeIf(write -> !write.isAfter(now.minusSeconds(60)));
    if (now.isBefore(blockedUntil) || writes.size() >= perMinute) {
      faults.add(
          "too soon, by " + Duration.between(now, blockedUntil) + ", after " + writes.size());
      return 1;
    }
    int wait = throttleSeconds;
    throttleSeconds = 0;
    writes.add(now);
    blockedUntil = now.plusMillis(Math.max(wait, 1) * 1000L - 5);
    return wait;
  }

  protected synchronized void show(Shown message) {
    int at = messages.stream().map(Shown::id).toList().indexOf(message.id());
    if (at < 0) {
      messages.add(message);
    } else {
      messages.set(at, message);
    }
  }

  protected boolean knows(String id) {
    return messages.stream().anyMatch(message -> message.id().equals(id));
  }

  /** Notes a fault unless the rule was kept. */
  protected boolean broke(boolean kept, String rule) {
    if (!kept) {
      faults.add(rule);
    }
    return !kept;
  }
}
