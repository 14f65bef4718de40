package dev.toolgate.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code toolgate completion}. */
@Command(
    name = "completion",
    description = "Print completion for bash and zsh. Use it as: source <(toolgate completion)")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.println(AutoComplete.bash("toolgate", Main.commandLine("")));
  }
}
