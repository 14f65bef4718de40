package dev.toolgate.upstream.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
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
    String name, Health health, boolean inFile, @Nullable ObjectNode entry, List<Tool> tools) {
  /** A tool whose definition differs from its pin. The digest is the new definition's. */
  public record Change(String tool, String digest, List<Difference> differences) {
    ObjectNode toJson() {
      ObjectNode json = Json.object().put("tool", tool).put("digest", digest);
      differences.stream().map(Difference::toJson).forEach(json.putArray("differences")::add);
      return json;
    }
  }

  public long withheld() {
    return tools.stream().filter(Tool::withheld).count();
  }

  ObjectNode toJson() {
    return Json.object()
        .put("name", name)
        .put("status", health.status().toString())
        .put(
            "error",
            health.error() == null ? null : (health.error() + "\n" + health.output()).strip())
        .put("signInNeeded", health.signInNeeded())
        .put("revision", health.revision())
        .put("inFile", inFile)
        .put("toolCount", tools.size())
        .put("withheldCount", withheld())
        .set("entry", entry);
  }

  ArrayNode toolsToJson() {
    ArrayNode array = Json.array();
    for (Tool tool : tools) {
      array
          .addObject()
          .put("name", tool.name())
          .put("fullName", tool.fullName())
          .put("listedName", tool.listedName())
          .put("kind", tool.spec().kind().toString())
          .put("description", tool.listed().path("description").textValue())
          .put("withheld", tool.withheld())
          .put("suspicion", tool.suspicion());
    }
    return array;
  }
}
