package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.policy.model.Role;
import org.jspecify.annotations.Nullable;

/**
 * One value of a call that the firewall must see.
 *
 * @param name where it stands in the call, such as {@code files[].name}
 * @param value a string, or an argv for a command; anything else is malformed and must not be
 *     allowed unseen
 * @param tree whether the tool acts on a directory's whole content: a move, copy or recursive
 *     delete
 * @param stdin the text that the call feeds to this command
 * @param declared whether the server can be trusted to read it: the tool's entry or schema has it,
 *     exactly so spelt, or its profile does and the schema is not known. The server may ignore any
 *     other argument, so the call is judged both with and without it
 */
public record Argument(
    String name,
    Role role,
    JsonNode value,
    boolean tree,
    @Nullable String stdin,
    boolean declared) {
  public Argument(String name, Role role, JsonNode value, boolean tree, @Nullable String stdin) {
    this(name, role, value, tree, stdin, true);
  }

  public Argument(String name, Role role, JsonNode value, boolean tree) {
    this(name, role, value, tree, null);
  }
}
