package dev.toolgate.serve;

import dev.toolgate.access.FirstStart;
import dev.toolgate.config.Config;
import dev.toolgate.policy.text.Words;
import dev.toolgate.settings.Settings;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.store.PrivateFiles;
import dev.toolgate.store.StoreException;
import jakarta.inject.Singleton;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What {@code serve} prints once it listens: on a first start, all that a new user needs. */
@Singleton
public final class Greeting {
  private static final String FILE = "first-start.txt";

  private final Settings settings;
  private final FirstStart firstStart;

  Greeting(Settings settings, FirstStart firstStart) {
    this.settings = settings;
    this.firstStart = firstStart;
  }

  /**
   * Enrols the owner if there is no user yet. Output that is no terminal is likely to be kept as a
   * log, so the link and the token then go to a private file, which the next start removes.
   */
  public String text(boolean terminal) {
    Config config = settings.current();
    String head =
        "Toolgate is serving MCP at %s\nConfiguration: %s\n"
            .formatted(config.publicUrl().resolve("/mcp"), config.file());
    String steps = firstSteps(FirstStart.policy(config));
    Path file = config.dataDir().resolve(FILE);
    try {
      Files.deleteIfExists(file);
      if (steps != null && !terminal) {
        PrivateFiles.create(file, steps);
        return head
            + "Your set-up link is kept out of this log. Read it, and then delete the file:\n\n     cat "
            + quoted(file.toString())
            + "\n";
      }
    } catch (IOException e) {
      throw new StoreException("cannot write " + file, e);
    }
    return head
        + (steps != null
            ? "\n" + steps
            : "Console: %s\nTo connect an agent: %s connect CLIENT\n"
                .formatted(config.publicUrl(), launcher()));
  }

  /** Null once an owner can get in. */
  private @Nullable String firstSteps(String policy) {
    FirstStart.Welcome welcome = firstStart.enrol(policy);
    if (welcome == null) {
      URI link = firstStart.setupLink();
      return link == null ? null : setUp(link);
    }
    return "1. "
        + setUp(welcome.setupLink())
        + """

              2. Connect your agent, in another terminal:

                   %s connect claude

                 Or: codex, gemini, claude-desktop, cursor, vscode, opencode.

              Any other client can use the connection %s, with the policy %s. Its token is shown only now:

                   Authorization: Bearer %s
              """
            .formatted(launcher(), welcome.connection(), policy, welcome.token());
  }

  private static String setUp(URI link) {
    return "Set up your account, so that you can approve calls. This link works once:\n\n     "
        + link
        + "\n\n   Without a browser, in another terminal: "
        + launcher()
        + " users enrol LINK\n";
  }

  static String launcher() {
    return quoted(StartOptions.launcher());
  }

  /** A program's path as the shell that its launcher is written for must be given it. */
  static String quoted(String path) {
    if (File.separatorChar == '\\') {
      return path.matches("[\\w:.\\\\-]+") ? path : '"' + path + '"';
    }
    return Words.forShell(path);
  }
}
