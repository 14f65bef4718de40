package dev.toolgate.policy.rule;

import dev.toolgate.policy.model.CommandsSpec;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathNames;
import java.util.List;

/** Judges commands by a policy's {@code commands}. */
public final class CommandJudge {
  private final CommandsSpec spec;

  public CommandJudge(CommandsSpec spec, PathFirewall paths, PathNames names) {
    this.spec = spec;
  }

  public List<String> warnings() {
    return List.of();
  }

  public void judge(CommandText command, CallReport report) {
    report.commands.add(command.source());
    missing(report);
  }

  /** Records that a shell tool was called with no argument that is known to be its command. */
  public void missing(CallReport report) {
    report.analysed = false;
    report.add(
        new Finding(
            spec.allowlist() ? Verdict.DENY : spec.unanalysable(),
            "commands.unanalysable",
            "The command cannot be worked out."));
  }
}
