package dev.toolgate.policy.rule;

import dev.toolgate.policy.path.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command as a call gives it.
 *
 * @param line the text for a shell, or null if the command is an argv
 * @param stdin what the call feeds to it
 * @param posix whether the server is known not to run it with a Windows shell
 */
public record CommandText(
    @Nullable String line,
    List<String> argv,
    @Nullable String stdin,
    String cwd,
    Site site,
    boolean posix) {

  String source() {
    return line == null ? String.join(" ", argv) : line;
  }
}
