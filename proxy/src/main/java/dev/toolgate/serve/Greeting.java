package dev.toolgate.serve;

import dev.toolgate.access.FirstStart;
import dev.toolgate.access.Snippets;
import dev.toolgate.config.Config;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.io.File;
import java.net.URI;

/** What {@code serve} prints once it listens: on a first start, all that a new user needs. */
@Singleton
public final class Greeting {
  private final Settings settings;
  private final FirstStart firstStart;

  Greeting(Settings settings, FirstStart firstStart) {
    this.settings = settings;
    this.firstStart = firstStart;
  }

  /** Enrols the owner if there is no user yet. */
  public String text() {
    Config config = settings.current();
    String policy = StarterConfig.firstPolicy(config);
    StringBuilder text = new StringBuilder();
    text.append("Toolgate is serving MCP at ")
        .append(config.publicUrl().resolve("/mcp"))
        .append("\nConfiguration: ")
        .append(config.file())
        .append('\n');
    FirstStart.Welcome welcome = firstStart.enrol(policy);
    if (welcome != null) {
      return text.append("\n1. ")
          .append(setUp(welcome.setupLink()))
          .append("\n2. Connect a client. The token is shown only now; its connection is ")
          .append(welcome.connection())
          .append(", with the policy ")
          .append(policy)
          .append(".\n\n")
          .append(Snippets.text(config.publicUrl(), welcome.token()))
          .toString();
    }
    URI link = firstStart.setupLink();
    return text.append(
            link != null
                ? "\n" + setUp(link)
                : "Requests, and tokens for more clients: " + config.publicUrl() + "\n")
        .toString();
  }

  private static String setUp(URI link) {
    return "Set up your account, so that you can approve calls. This link works once:\n\n     "
        + link
        + "\n\n   Without a browser, in another terminal: "
        + quoted(System.getProperty("toolgate.launcher", "toolgate"))
        + " users enrol LINK\n";
  }

  /** A program's path as the shell that its launcher is written for must be given it. */
  static String quoted(String path) {
    if (File.separatorChar == '\\') {
      return path.matches("[\\w:.\\\\-]+") ? path : '"' + path + '"';
    }
    return path.matches("[\\w/.+-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
  }
}
