package dev.toolgate.policy.shell;

import org.jspecify.annotations.Nullable;

/**
 * A parsed command line. After a syntax error the body still holds all that could be read.
 *
 * @param bashOnly whether a POSIX shell could find other commands in the text
 * @param windowsPaths whether an unquoted word looks like a Windows path, which bash would mangle
 */
public record Script(
    Node body,
    @Nullable String error,
    boolean tooDeep,
    boolean bashOnly,
    boolean windowsPaths,
    boolean hereDocuments) {
  /** How deeply commands, substitutions and compound commands may nest. */
  public static final int DEEPEST = 32;

  /** The same, for text that runs other text which a POSIX shell could read differently. */
  public Script asBashOnly() {
    return new Script(body, error, tooDeep, true, windowsPaths, hereDocuments);
  }
}
