package dev.toolgate.upstream.supervision;

import dev.toolgate.config.ServerConfig;
import dev.toolgate.upstream.Placement;
import dev.toolgate.upstream.link.Deadlines;
import dev.toolgate.upstream.link.TransportEnding;
import dev.toolgate.upstream.oauth.Credentials;
import dev.toolgate.upstream.session.ServerSession;
import io.netty.util.Timeout;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * Asks a server, with no token, how to sign in to it. A user's instance cannot, since it starts
 * only once they have.
 */
final class ChallengeProbe {
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private ChallengeProbe() {}

  /** The {@code WWW-Authenticate} header of the server's refusal, or "". Blocks. */
  static String ask(Placement placed, ServerSupervisor.Shared shared) {
    ServerConfig server = placed.server();
    Credentials neverLoaded = new Credentials(server, placed.instance().user(), shared.grants());
    SessionOpener opener =
        new SessionOpener(server, placed.instance(), shared, neverLoaded, (method, params) -> {});
    Timeout deadline = Deadlines.after(PATIENCE, () -> opener.stop("the server did not answer"));
    try {
      opener.connect();
      return "";
    } catch (IOException refused) {
      return Optional.ofNullable(opener.latest())
          .map(ServerSession::ending)
          .map(TransportEnding::challenge)
          .orElse("");
    } finally {
      deadline.cancel();
      opener.closeAll();
    }
  }
}
