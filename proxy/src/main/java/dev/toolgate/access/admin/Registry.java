package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.problem.Problem;
import dev.toolgate.text.Visible;
import java.util.List;

/**
 * One section of the configuration, as the API and the console manage it. Every method blocks,
 * checks the actor's rights, and refuses with a {@link Problem} or a {@code ConfigException} (422).
 *
 * <p>An entry has the file's shape. An item is the entry without its secrets, with {@code name} and
 * {@code source}: {@code api}, or the read-only {@code file} or {@code built-in}. Each change is
 * audited in its own transaction, and is in force when the method returns.
 */
public interface Registry {
  /** The items that the actor may see, by name. */
  List<ObjectNode> list(Actor actor);

  /** Makes or replaces an entry, and returns its item. */
  ObjectNode put(Actor actor, String name, ObjectNode entry);

  void delete(Actor actor, String name);

  default ObjectNode get(Actor actor, String name) {
    return list(actor).stream()
        .filter(item -> item.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow(() -> unknown(name));
  }

  static Problem unknown(String name) {
    return Problem.notFound("Nothing here is named " + Visible.shortened(name, 60) + ".");
  }
}
