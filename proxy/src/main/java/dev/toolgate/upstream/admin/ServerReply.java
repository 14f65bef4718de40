package dev.toolgate.upstream.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.supervision.Health;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server as the API gives it. Only a single server has {@code tools}. */
record ServerReply(
    String name,
    String etag,
    Health.Status status,
    @Nullable String error,
    boolean signInNeeded,
    @Nullable String revision,
    boolean inFile,
    int toolCount,
    long withheldCount,
    @Nullable ObjectNode entry,
    List<ServerView.Change> changes,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<ToolReply> tools) {

  record ToolReply(
      String name,
      String fullName,
      String listedName,
      ToolKind kind,
      @Nullable String description,
      boolean withheld,
      @Nullable String suspicion) {
    static ToolReply of(Tool tool) {
      return new ToolReply(
          tool.name(),
          tool.fullName(),
          tool.listedName(),
          tool.spec().kind(),
          tool.listed().path("description").textValue(),
          tool.withheld(),
          tool.suspicion());
    }
  }

  static ServerReply of(ServerView server, List<ServerView.Change> changes, boolean withTools) {
    Health health = server.health();
    return new ServerReply(
        server.name(),
        server.etag(),
        health.status(),
        health.error() == null ? null : (health.error() + "\n" + health.output()).strip(),
        health.signInNeeded(),
        health.revision(),
        server.inFile(),
        server.tools().size(),
        server.withheld(),
        server.entry(),
        changes,
        withTools ? server.tools().stream().map(ToolReply::of).toList() : null);
  }
}
