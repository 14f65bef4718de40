package dev.toolgate.policy.shell;

import java.util.List;

/** A command language. */
public enum Dialect {
  BASH,
  /** A plain POSIX shell such as dash, to which some of bash's data is commands. */
  POSIX,
  POWERSHELL,
  CMD;

  public boolean isWindows() {
    return this == POWERSHELL || this == CMD;
  }

  /**
   * Parses in time linear in the text, and never throws.
   *
   * @param depth how deeply the text is already nested in other commands
   */
  public Script parse(String text, int depth) {
    Source source = new Source(text, depth, this == POSIX);
    Node body =
        switch (this) {
          case BASH, POSIX -> new BashParser(source).script();
          case POWERSHELL -> new PowerShellParser(source).script();
          case CMD -> new CmdParser(source).script();
        };
    return source.finish(body);
  }

  /** Parses text that bash expands by itself, such as a subscript or a prompt, as one word. */
  public static Script parseExpanded(String text, int depth) {
    Source source = new Source(text, depth, false);
    return source.finish(new Node.Expansion(List.of(new BashParser(source).words.expanding(text))));
  }
}
