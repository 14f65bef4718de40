package dev.toolgate.policy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.CommandsSpec;
import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The machine, policies and tools on which the cases are judged. */
final class Fixtures {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
          .build();
  private static final JsonNode POLICIES =
      json(String.join("\n", DataFile.lines("cases/policies.json")));
  private static final Map<String, Policy> COMPILED = new ConcurrentHashMap<>();

  /** The links on the disk, all in /srv/app/links. */
  private static final Map<String, String> LINKS =
      Map.of(
          "notes.txt", "/srv/app/.env",
          "keys", "/home/dev/.ssh",
          "rc", "/home/dev/.bashrc",
          "docs", "/srv/docs",
          "cert", "/srv/app/tls/key.pem",
          "src", "/srv/app/src",
          "conf", "/etc/nginx",
          "gate", "/var/lib/toolgate",
          "home", "/home/dev",
          ".env.local", "/srv/app/readme.md");

  private static final Machine MACHINE =
      new Machine(
          "/home/dev",
          List.of("/home/dev/gate/toolgate.yaml", "/var/lib/toolgate"),
          List.of("/opt/tools"),
          new Disk() {
            @Override
            public String resolve(String path) {
              String[] names = path.split("/", 6);
              String target = path.startsWith("/srv/app/links/") ? LINKS.get(names[4]) : null;
              return target == null ? path : names.length > 5 ? target + "/" + names[5] : target;
            }

            @Override
            public List<String> list(String directory) {
              return switch (directory) {
                case "/srv/app/links" -> List.copyOf(LINKS.keySet());
                case "/home/dev/.ssh" -> List.of("config");
                default -> List.of();
              };
            }
          });

  private static final Map<String, ToolSpec> TOOLS =
      Map.ofEntries(
          tool("look", ToolKind.READ, Map.of("path", Role.READ)),
          tool("save", ToolKind.EDIT, Map.of("path", Role.WRITE, "content", Role.TEXT)),
          tool("run", ToolKind.SHELL, Map.of("command", Role.COMMAND, "cwd", Role.CWD)),
          tool("type", ToolKind.TERMINAL, Map.of("input", Role.COMMAND)),
          tool("fetch", ToolKind.READ, Map.of("url", Role.URL)),
          tool("post", ToolKind.OTHER, Map.of("url", Role.URL)),
          tool("screen", ToolKind.OBSERVE, Map.of("app", Role.APP, "file", Role.WRITE)),
          tool("click", ToolKind.ACT, Map.of("app", Role.APP)),
          tool("forward", ToolKind.TUNNEL, Map.of("host", Role.HOST, "port", Role.TEXT)));

  private Fixtures() {}

  private static Map.Entry<String, ToolSpec> tool(
      String name, ToolKind kind, Map<String, Role> roles) {
    return Map.entry(name, ToolSpec.of(kind, roles));
  }

  static ObjectNode json(String text) {
    try {
      return (ObjectNode) JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  static Policy policy(String name) {
    return COMPILED.computeIfAbsent(name, unused -> compile(spec(fields(name))));
  }

  static Policy compile(PolicySpec spec) {
    return Policy.compile(spec, MACHINE);
  }

  /** A copy of the fields that a policy sets. */
  static ObjectNode fields(String name) {
    PolicySpec builtIn = Policy.builtIn(name);
    return builtIn != null
        ? JSON.valueToTree(builtIn)
        : requireNonNull(POLICIES.get(name), name).deepCopy();
  }

  /** The defaults, with the given fields in their place. */
  static PolicySpec spec(ObjectNode fields) {
    ObjectNode all = JSON.valueToTree(PolicySpec.builder().build());
    all.setAll(fields.deepCopy());
    ObjectNode commands = JSON.valueToTree(CommandsSpec.DEFAULT);
    commands.setAll(all.withObjectProperty("commands"));
    ArrayNode rules = commands.putArray("rules");
    for (JsonNode rule : fields.at("/commands/rules")) {
      String[] halves = rule.asText().split(" ", 2);
      rules.addObject().put("action", halves[0]).put("match", halves[1]);
    }
    all.set("commands", commands);
    all.get("tools").forEach(tool -> tool.withArrayProperty("requireConfirmForPaths"));
    return JSON.convertValue(all, PolicySpec.class);
  }

  /** An action with the server that it is for. */
  record Call(Action action, Target target) {
    Evaluation under(Policy policy) {
      return policy.evaluate(action, target, Caller.ORDINARY);
    }
  }

  /** A tool of {@link #TOOLS}, one that nothing describes, or {@code PROFILE/TOOL}. */
  static Call call(String tool, ObjectNode arguments, @Nullable String cwd, boolean local) {
    int slash = tool.indexOf('/');
    String own = tool.substring(slash + 1);
    ToolSpec spec = TOOLS.get(tool);
    if (spec == null) {
      spec = ToolSpec.describe(own, null, null, slash < 0 ? null : tool.substring(0, slash), false);
    }
    return new Call(Action.tool(ToolName.of("up", own), spec, arguments), Target.plain(cwd, local));
  }

  /** A call in the form {@code command}, {@code read} or {@code write}. */
  static Call call(String form, String text, @Nullable String cwd, boolean local) {
    return form.equals("command")
        ? call("run", json("{}").put("command", text), cwd, local)
        : call(form.equals("read") ? "look" : "save", json("{}").put("path", text), cwd, local);
  }

  /** Judges a command that a local server would run in /srv/app. */
  static Evaluation judge(Policy policy, String command) {
    return call("command", command, "/srv/app", true).under(policy);
  }
}
