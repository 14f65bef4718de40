package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Rights;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * A person's change in progress. Their rights are read inside its transaction, so two admins, even
 * on different replicas, cannot both act on what the other has just changed.
 */
final class Change {
  final Settings.Edit edit;
  final Config before;
  final Actor actor;
  final GrantLimits grantLimits;
  private final Audit audit;

  Change(Settings.Edit edit, String user, Audit audit) {
    this.edit = edit;
    this.audit = audit;
    before = edit.config();
    Actor current = new Rights(before).actor(user);
    if (current == null) {
      throw Problem.forbidden("Your account has been disabled.");
    }
    actor = current;
    grantLimits = new GrantLimits(new Rights(before), actor);
  }

  /** The stored entry, or null if there is none. Throws 409 if the name is not the API's to use. */
  @Nullable ObjectNode stored(Section section, String name) {
    if (before.inFile(section, name)) {
      throw Problem.conflict(
          section == Section.POLICIES && before.builtIn(name)
              ? name + " is built in. Choose another name."
              : name + " is defined in the configuration file. Change it there.");
    }
    return edit.stored(section).get(name);
  }

  /** As {@link #stored}, and throws 404 if there is none. */
  ObjectNode existing(Section section, String name) {
    ObjectNode entry = stored(section, name);
    if (entry == null) {
      throw Registry.unknown(name);
    }
    return entry;
  }

  /** Validates and stores an entry, and returns the configuration with it. */
  Config put(Section section, String name, ObjectNode entry) {
    stored(section, name);
    before.validate(section, name, entry);
    edit.put(section, name, entry);
    return edit.config();
  }

  /**
   * Takes a name out of each stored entry's list or map, so that its next holder inherits nothing.
   */
  static void strike(Settings.Edit edit, Section section, String key, String name) {
    edit.stored(section)
        .forEach(
            (holder, entry) -> {
              boolean struck = false;
              for (var values = entry.path(key).elements(); values.hasNext(); ) {
                if (values.next().asText().equals(name)) {
                  values.remove();
                  struck = true;
                }
              }
              if (struck) {
                edit.put(section, holder, entry);
              }
            });
  }

  void record(String what) {
    audit.adminChange(actor, what).accept(edit.handle());
  }
}
