package dev.toolgate.upstream.supervision;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.admission.Admission;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.outbound.OutboundHttp;
import dev.toolgate.sandbox.Confinement;
import dev.toolgate.upstream.Instance;
import dev.toolgate.upstream.http.SessionRequests;
import dev.toolgate.upstream.http.SseTransport;
import dev.toolgate.upstream.http.StreamableHttp;
import dev.toolgate.upstream.oauth.Credentials;
import dev.toolgate.upstream.session.Handshake;
import dev.toolgate.upstream.session.ServerInfo;
import dev.toolgate.upstream.session.ServerSession;
import dev.toolgate.upstream.session.ServerUnavailable;
import dev.toolgate.upstream.stdio.Launch;
import dev.toolgate.upstream.stdio.StdioTransport;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Opens sessions with one server, finding out which transport and revision it speaks. */
final class SessionOpener {
  private static final Set<Integer> NOT_STREAMABLE = Set.of(400, 404, 405);
  private static final Duration PROBE = Duration.ofSeconds(5);

  private final ServerConfig server;
  private final Instance instance;
  private final OutboundHttp http;
  private final Admission.Account account;
  private final Credentials credentials;
  private final BiConsumer<String, ObjectNode> news;
  private final Set<ServerSession> open = new HashSet<>();
  private @Nullable String stopped;
  private @Nullable ServerSession latest;
  private volatile @Nullable Confinement confinement;

  /** An open session, and what its server said of itself. */
  record OpenSession(ServerSession session, ServerInfo info) {}

  /** The entry has the instance's values filled in. */
  SessionOpener(
      ServerConfig server,
      Instance instance,
      ServerSupervisor.Shared shared,
      Credentials credentials,
      BiConsumer<String, ObjectNode> news) {
    this.server = server;
    this.instance = instance;
    http = shared.http();
    account = shared.admission().server(server.name());
    this.credentials = credentials;
    this.news = news;
  }

  /** Blocks. */
  OpenSession connect() throws IOException {
    latest = null;
    URI url = server.url();
    if (url == null) {
      OpenSession started = agreeWithProcess();
      Optional.ofNullable(confinement).ifPresent(Confinement::launched);
      return started;
    }
    if (server.transport() == ServerConfig.Transport.SSE) {
      return sse(url);
    }
    try {
      return newest(url, handshake(streamable(url)));
    } catch (ServerUnavailable refused) {
      if (server.transport() != ServerConfig.Transport.AUTO
          || !NOT_STREAMABLE.contains(refused.status())) {
        throw refused;
      }
      retire();
      try {
        return sse(url);
      } catch (ServerUnavailable again) {
        throw new ServerUnavailable(refused.getMessage() + "; as HTTP+SSE, " + again.getMessage());
      }
    }
  }

  private OpenSession agreeWithProcess() throws IOException {
    try {
      return handshake(process());
    } catch (ServerUnavailable refused) {
      for (String revision : Handshake.afterRestart(refused)) {
        if (isStopped()) {
          break;
        }
        retire();
        ServerSession session = process();
        ServerInfo info = Handshake.offer(session, revision, Handshake.PATIENCE);
        if (info != null) {
          return new OpenSession(session, info);
        }
      }
      throw refused;
    }
  }

  private synchronized boolean isStopped() {
    return stopped != null;
  }

  private ServerSession process() throws IOException {

    List<String> command = new ArrayList<>(server.args());
    command.add(0, requireNonNull(server.command()));
    Launch launch =
        Launch.of(command, server.env(), server.cwd())
            .confined(instance.sandbox(), server.ceiling());
    confinement = launch.confinement();
    return session(inbox -> new StdioTransport(server.name(), launch, inbox, account));
  }

  private static OpenSession handshake(ServerSession session) throws ServerUnavailable {
    return new OpenSession(session, Handshake.open(session));
  }

  private OpenSession sse(URI url) throws IOException {
    return handshake(session(inbox -> new SseTransport(url, requests(), inbox)));
  }

  private ServerSession streamable(URI url) throws IOException {
    return session(inbox -> new StreamableHttp(url, requests(), inbox));
  }

  private SessionRequests requests() {
    return new SessionRequests(http, server.headers(), credentials, account);
  }

  /**
   * Prefers the stateless revision if the server speaks it too, since then no session can be lost
   * or must be shared.
   */
  private OpenSession newest(URI url, OpenSession older) throws IOException {
    if (!older.info().revision().equals(Handshake.NEWEST_WITH_SESSIONS)) {
      return older;
    }
    ServerSession probe = streamable(url);
    ServerInfo info = Handshake.discover(probe, PROBE);
    OpenSession chosen = info == null ? older : new OpenSession(probe, info);
    close(info == null ? probe : older.session());
    latest = chosen.session();
    return chosen;
  }

  private ServerSession session(ServerSession.Opener opener) throws IOException {
    ServerSession session = new ServerSession(server, opener, news);
    latest = session;
    synchronized (this) {
      open.add(session);
      if (stopped != null) {
        session.abandon(stopped);
      }
    }
    return session;
  }

  /** The sandbox of the last process, if it has one. */
  @Nullable Confinement confinement() {
    return confinement;
  }

  /** The session of the last attempt, if it got so far. */
  @Nullable ServerSession latest() {
    return latest;
  }

  /** Ends the last session. A process ends now; requests over HTTP may still get their answers. */
  void retire() {
    ServerSession session = latest;
    latest = null;
    if (session == null) {
      return;
    }
    if (server.url() == null) {
      close(session);
    } else {
      session
          .drained()
          .subscribe(
              null, null, () -> Threads.start(server.name() + "-close", () -> close(session)));
    }
  }

  /** Gives up every request in flight, and makes {@link #connect} fail. Does not block. */
  void stop(String reason) {
    List<ServerSession> sessions;
    synchronized (this) {
      stopped = reason;
      sessions = List.copyOf(open);
    }
    sessions.forEach(session -> session.abandon(reason));
  }

  /** Blocks until nothing of the server is left. */
  void closeAll() {
    sessions().forEach(this::close);
  }

  private synchronized List<ServerSession> sessions() {
    return List.copyOf(open);
  }

  private void close(ServerSession session) {
    session.abandon("the session with the server was closed");
    synchronized (this) {
      if (!open.remove(session)) {
        return;
      }
    }
    session.transport().close();
  }
}
