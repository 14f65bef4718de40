package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Section;
import dev.toolgate.problem.Problem;
import dev.toolgate.text.Visible;
import java.util.List;

/**
 * One section of the configuration, as the API and the console manage it. Every method blocks,
 * checks the actor's rights, and refuses with a {@link Problem} or a {@code ConfigException} (422).
 *
 * <p>An entry has the file's shape. Each change is audited in its own transaction, and is in force
 * when the method returns.
 */
public interface Registry<T extends Listed> {
  Section section();

  /** The items that the actor may see. */
  List<T> list(Actor actor);

  /** Makes or replaces an entry, and returns its item. */
  T put(Actor actor, String name, ObjectNode entry, Precondition expected);

  void delete(Actor actor, String name, Precondition expected);

  default T get(Actor actor, String name) {
    return list(actor).stream()
        .filter(item -> item.name().equals(name))
        .findFirst()
        .orElseThrow(() -> unknown(name));
  }

  static Problem unknown(String name) {
    return Problem.notFound("Nothing here is named " + Visible.shortened(name, 60) + ".");
  }
}
