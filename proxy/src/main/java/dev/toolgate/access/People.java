package dev.toolgate.access;

import dev.toolgate.actor.Actor;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The users who are enabled right now. Nothing here blocks. */
@Singleton
public final class People {
  private final Settings settings;

  public People(Settings settings) {
    this.settings = settings;
  }

  /** Null if the user is unknown or disabled. */
  public @Nullable Actor find(String name) {
    return rights().actor(name);
  }

  public List<Actor> all() {
    Rights rights = rights();
    return rights.config().users().keySet().stream()
        .map(rights::actor)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Whether the user is no guest, and no group keeps the server from them. */
  public boolean reaches(String user, String server) {
    return rights().reaches(user, server);
  }

  public Rights rights() {
    return new Rights(settings.current());
  }
}
