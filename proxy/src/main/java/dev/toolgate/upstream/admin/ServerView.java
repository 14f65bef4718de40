package dev.toolgate.upstream.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.admin.Listed;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.supervision.Health;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A server as one person may see it. It holds no secret.
 *
 * @param entry null unless that person manages servers, who alone get the health's output too
 * @param tools with the withheld ones
 */
public record ServerView(
    String name,
    String etag,
    Health health,
    boolean inFile,
    @Nullable ObjectNode entry,
    List<Tool> tools)
    implements Listed {

  /** A tool whose definition differs from its pin. The digest is the new definition's. */
  public record Change(String tool, String digest, List<Difference> differences) {}

  public long withheld() {
    return tools.stream().filter(Tool::withheld).count();
  }
}
