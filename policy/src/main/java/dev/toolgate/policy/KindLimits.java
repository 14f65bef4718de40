package dev.toolgate.policy;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.GuiAccess;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.model.ToolKind;
import java.util.Optional;

/**
 * Which kinds of call a policy rules out altogether: by {@code shell}, {@code gui}, tunnels and
 * {@code plan}.
 */
record KindLimits(PolicySpec spec) {

  /** The denial, as a finding of the given kind, of every call of this tool kind in this mode. */
  Optional<Finding> denial(ToolKind kind, Mode mode, boolean confined, Kind as) {
    Optional<Finding> denial =
        switch (kind) {
          case SHELL -> shell(confined, as);
          case TERMINAL ->
              spec.commands().allowlist()
                  ? deny(
                      as,
                      "commands.allowlist",
                      "This policy runs listed programs only, and so no terminal. Use a shell tool.")
                  : shell(confined, as);
          case OBSERVE, ACT ->
              spec.gui() == GuiAccess.ACT
                      || (spec.gui() == GuiAccess.OBSERVE && kind == ToolKind.OBSERVE)
                  ? Optional.empty()
                  : deny(
                      as,
                      "gui",
                      "This policy has `gui: %s`, and the tool needs `%s`. Ask an admin to change it."
                          .formatted(spec.gui(), kind));
          case TUNNEL ->
              spec.tunnelTargets().isEmpty()
                  ? deny(
                      as,
                      "tunnelTargets",
                      "This policy allows no tunnel. Ask an admin to add the target to `tunnelTargets`.")
                  : Optional.empty();
          case READ, EDIT, OTHER -> Optional.empty();
        };
    return denial.isPresent() || mode != Mode.PLAN || kind.onlyLooks()
        ? denial
        : deny(
            as,
            "mode.plan",
            "Mode plan only reads, and this call is of kind %s. Describe the change to your user instead."
                .formatted(kind));
  }

  Optional<Finding> shell(boolean confined, Kind as) {
    if (spec.shell() == ShellAccess.OFF) {
      return deny(
          as, "shell", "This policy has `shell: off`, so it runs no command. Use another tool.");
    }
    return spec.shell() == ShellAccess.SANDBOXED && !confined
        ? deny(
            as,
            "shell",
            "This policy has `shell: sandboxed`, and this call cannot be confined. That takes a server on this machine and a `workspace`, or a sandboxed ceiling. Tell your user.")
        : Optional.empty();
  }

  private static Optional<Finding> deny(Kind kind, String rule, String reason) {
    return Optional.of(Finding.deny(kind, rule, reason));
  }
}
