package dev.toolgate.cli;

import picocli.CommandLine.Command;

/** {@code toolgate guardian}. */
@Command(
    name = "guardian",
    description = "Try the model that reviews calls.",
    subcommands = GuardianEval.class)
final class GuardianCommand {}
