package dev.toolgate.hooks.push;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.NameHolder;
import dev.toolgate.actor.Actor;
import dev.toolgate.origin.Urls;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Sealer;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;

/** The browsers in which people have switched notifications on. */
@Singleton
public final class PushSubscriptions implements NameHolder {
  private static final String PURPOSE = "push subscription";
  private static final int MOST_PER_USER = 10;

  private final Database database;
  private final Sealer sealer;
  private final Settings settings;
  private final Clock clock;

  PushSubscriptions(
      Database database, Sealer sealer, Settings settings, Scheduler scheduler, Clock clock) {
    this.database = database;
    this.sealer = sealer;
    this.settings = settings;
    this.clock = clock;
    scheduler.every(Duration.ofHours(1), "drop removed users' push subscriptions", this::prune);
  }

  /** Stores a subscription and returns its id. A browser belongs to whoever subscribed last. */
  String add(Actor actor, JsonNode json) {
    Subscription subscription = Subscription.of(actor.name(), json);
    URI endpoint = subscription.endpoint();
    if (PushChannel.inForce(settings.current()).stream()
        .noneMatch(hook -> PushServices.accepts(hook, endpoint))) {
      throw Problem.invalid(
          Urls.origin(endpoint)
              + " is not a known push service. An admin can list it under services in a hook of type push.");
    }
    String sealed =
        sealer.seal(
            PURPOSE,
            String.join(" ", endpoint.toString(), subscription.key(), subscription.auth()));
    database.update(
        handle -> {
          handle.execute("DELETE FROM push_subscriptions WHERE id = ?", subscription.id());
          handle.execute(
              """
              DELETE FROM push_subscriptions WHERE user_name = ? AND id NOT IN (
                SELECT id FROM push_subscriptions WHERE user_name = ? ORDER BY created_at DESC LIMIT ?)
              """,
              actor.name(),
              actor.name(),
              MOST_PER_USER - 1);
          handle.execute(
              "INSERT INTO push_subscriptions VALUES (?, ?, ?, ?)",
              subscription.id(),
              actor.name(),
              sealed,
              clock.millis());
        });
    return subscription.id();
  }

  /** False if the user has no such subscription. */
  boolean remove(String user, String id) {
    return database.write(
        handle ->
            handle.execute(
                    "DELETE FROM push_subscriptions WHERE id = ? AND user_name = ?", id, user)
                == 1);
  }

  List<Subscription> of(List<String> users) {
    if (users.isEmpty()) {
      return List.of();
    }
    return database.read(
        handle ->
            handle
                .createQuery(
                    "SELECT user_name, sealed FROM push_subscriptions WHERE user_name IN (<users>)")
                .bindList("users", users)
                .map((row, context) -> open(row.getString(1), row.getString(2)))
                .list());
  }

  @Override
  public void release(Handle handle, String user) {
    handle.execute("DELETE FROM push_subscriptions WHERE user_name = ?", user);
  }

  private Subscription open(String user, String sealed) {
    String[] parts = Objects.requireNonNull(sealer.open(PURPOSE, sealed)).split(" ", -1);
    return new Subscription(user, URI.create(parts[0]), parts[1], parts[2]);
  }

  // A user who leaves the file without ever having had an account is released by nobody else.
  private void prune() {
    List<String> subscribers =
        database.read(
            handle ->
                handle
                    .select("SELECT DISTINCT user_name FROM push_subscriptions")
                    .mapTo(String.class)
                    .list());
    for (String user : subscribers) {
      if (!settings.current().users().containsKey(user)) {
        database.update(handle -> release(handle, user));
      }
    }
  }
}
