package dev.toolgate.cli;

import dev.toolgate.config.client.SavedConnection;
import dev.toolgate.config.client.UserHome;
import dev.toolgate.settings.StartOptions;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user who runs a command, where they run it, and where its output goes. */
record Invoker(UserHome home, Path directory, PrintStream out, PrintStream err) {
  static Invoker ofProcess() {
    return new Invoker(
        new UserHome(System.getenv(), StartOptions.launcher()),
        Path.of("").toAbsolutePath(),
        System.out,
        System.err);
  }

  /** Null if it is unset or blank. */
  @Nullable String variable(String name) {
    String value = home.environment().getOrDefault(name, "").strip();
    return value.isEmpty() ? null : value;
  }

  /** The token in a variable, checked so that it can go into a header. */
  @Nullable String token(String name) {
    String token = variable(name);
    if (token != null && !token.matches("[!-~]+")) {
      throw new Failure(2, name + ": expected a token, with no spaces");
    }
    return token;
  }

  /** {@code TOOLGATE_URL}, or the gateway of these connections, or else the user's own. */
  String gateway(List<SavedConnection> saved) {
    return ApiClient.gatewayUrl(
            Stream.concat(
                    Stream.ofNullable(variable("TOOLGATE_URL")),
                    saved.stream().map(SavedConnection::url))
                .findFirst()
                .orElseGet(home::gateway))
        .toString();
  }
}
