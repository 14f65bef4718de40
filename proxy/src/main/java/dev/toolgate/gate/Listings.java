package dev.toolgate.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Call;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.protocol.Reply;
import dev.toolgate.upstream.Prompt;
import dev.toolgate.upstream.Resource;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.util.stream.Stream;

/** The merged lists, with only what the caller can use, each in one page. */
@Singleton
final class Listings {
  private final Upstreams upstreams;
  private final Reach reach;

  Listings(Upstreams upstreams, Reach reach) {
    this.upstreams = upstreams;
    this.reach = reach;
  }

  Reply tools(Request request) {
    PolicyConfig.Results results = request.connection().policy().results();
    return list(
        "tools",
        Stream.concat(
            upstreams.catalog().tools().stream()
                .filter(
                    tool ->
                        reach.reaches(request, tool.server()) && reach.bar(request, tool) == null)
                .map(tool -> shown(tool, results)),
            Stream.of(WaitTool.DEFINITION)));
  }

  Reply prompts(Request request) {
    return list(
        "prompts",
        upstreams.catalog().prompts().stream()
            .filter(prompt -> readable(request, prompt.server()))
            .map(Prompt::listed));
  }

  Reply resources(Request request) {
    return list(
        "resources",
        upstreams.catalog().resources().stream()
            .filter(resource -> readable(request, resource.server()) && !hidden(request, resource))
            .map(Resource::listed));
  }

  Reply templates(Request request) {
    return list(
        "resourceTemplates",
        upstreams.catalog().templates().stream()
            .filter(template -> readable(request, template.server()))
            .map(Resource::listed));
  }

  private boolean readable(Request request, ServerConfig server) {
    return reach.reaches(request, server) && reach.bar(request, ToolKind.READ) == null;
  }

  private static boolean hidden(Request request, Resource resource) {
    Call read = Relays.reading(resource.server(), resource.uri());
    CeilingConfig ceiling = resource.server().ceiling();
    return Stream.of(
            request.connection().policy().policy(), ceiling == null ? null : ceiling.policy())
        .anyMatch(
            policy -> policy != null && policy.hidesAnything() && policy.inspect(read).hidden());
  }

  private static ObjectNode shown(Tool tool, PolicyConfig.Results results) {
    ObjectNode definition = tool.listed();
    if (tool.spec().kind().runsCommands() && !ToolCall.declaresConfirm(tool)) {
      definition = definition.deepCopy();
      object(object(definition, "inputSchema"), "properties")
          .putObject(ToolCall.CONFIRM)
          .put("type", "boolean")
          .put(
              "description",
              "Only after Toolgate has asked for confirmation, and your user has seen the exact command and agreed.");
    }
    if (tool.suspicion() != null && results.injection() == PolicyConfig.Injection.WARN) {
      definition =
          Json.shallowCopy(definition)
              .put(
                  "description",
                  Screening.warning("description", tool.suspicion())
                      + "\n\n"
                      + definition.path("description").asText());
    }
    return definition;
  }

  private static ObjectNode object(ObjectNode parent, String key) {
    return parent.get(key) instanceof ObjectNode child ? child : parent.putObject(key);
  }

  private static Reply list(String key, Stream<ObjectNode> items) {
    ObjectNode result = Json.object();
    items.forEach(result.putArray(key)::add);
    return new Reply.Result(result);
  }
}
