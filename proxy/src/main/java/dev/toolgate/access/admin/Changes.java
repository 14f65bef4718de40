package dev.toolgate.access.admin;

import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs each {@link Change} in one transaction, which a refusal rolls back. */
@Singleton
final class Changes {
  private final Settings settings;
  private final Audit audit;

  Changes(Settings settings, Audit audit) {
    this.settings = settings;
    this.audit = audit;
  }

  <T> T make(Actor actor, Function<Change, T> work) {
    return settings.edit(edit -> work.apply(new Change(edit, actor.name(), audit)));
  }

  void run(Actor actor, Consumer<Change> work) {
    settings.update(edit -> work.accept(new Change(edit, actor.name(), audit)));
  }
}
