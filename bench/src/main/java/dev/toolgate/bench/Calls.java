package dev.toolgate.bench;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.Caller;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.CommandRule;
import dev.toolgate.policy.model.CommandsSpec;
import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Policies and shell calls to measure. No disk is consulted, so only the engine's time counts. */
final class Calls {
  static final String WORKSPACE = "/home/dev/project";

  private static final ToolSpec SHELL =
      ToolSpec.of(ToolKind.SHELL, Map.of("command", Role.COMMAND));
  private static final List<String> PROGRAMS = List.of("git", "npm", "docker", "kubectl", "tool");

  private Calls() {}

  /**
   * Most of the rules are for programs that the measured commands use, and the last one matches.
   */
  static Policy policy(int rules) {
    List<CommandRule> all = new ArrayList<>();
    for (int i = 1; i < rules; i++) {
      String match = PROGRAMS.get(i % PROGRAMS.size()) + " task" + i + " *";
      all.add(new CommandRule(match, i % 2 == 0 ? Verdict.DENY : Verdict.APPROVE, null, null));
    }
    all.add(new CommandRule("npm test *", Verdict.ALLOW, null, null));
    return Policy.compile(
        PolicySpec.builder()
            .mode(Mode.AUTO)
            .workspace(WORKSPACE)
            .commands(
                new CommandsSpec(false, List.of(), all, List.of("no-destructive"), Verdict.APPROVE))
            .build(),
        new Machine("/home/dev", List.of("/home/dev/.toolgate"), Disk.NONE));
  }

  /** A shell tool's call on a local server. */
  record Call(Action action, Target target) {
    Evaluation under(Policy policy) {
      return policy.evaluate(action, target, Caller.ORDINARY);
    }
  }

  static Call shell(String command, String directory) {
    ObjectNode arguments = JsonNodeFactory.instance.objectNode().put("command", command);
    return new Call(Action.tool(ToolName.of("shell", "run"), SHELL, arguments), Target.plain(directory, true));
  }
}
