package dev.toolgate.policy.model;

import java.util.List;

/**
 * A policy's {@code commands}.
 *
 * @param allowlist true for {@code mode: allowlist}, under which only {@code programs} may run
 * @param unanalysable the verdict for what cannot be worked out
 */
public record CommandsSpec(
    boolean allowlist,
    List<String> programs,
    List<CommandRule> rules,
    List<String> presets,
    Verdict unanalysable) {

  public static final CommandsSpec DEFAULT =
      new CommandsSpec(false, List.of(), List.of(), List.of(), Verdict.APPROVE);
}
