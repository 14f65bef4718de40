package dev.toolgate.upstream.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.upstream.link.Deadlines;
import dev.toolgate.upstream.link.Ending;
import dev.toolgate.upstream.link.Inbox;
import dev.toolgate.upstream.link.Outgoing;
import dev.toolgate.upstream.link.Transport;
import dev.toolgate.wire.Protocol;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpResponse;
import io.modelcontextprotocol.spec.HttpHeaders;
import io.netty.util.Timeout;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The Streamable HTTP transport, with a session (2025) or without (2026). */
public final class StreamableHttp implements Transport {
  private static final String EVENTS = "text/event-stream";
  private static final String EITHER = "application/json, " + EVENTS;
  private static final int REDIRECTS = 3;
  private static final Duration LINGER = Duration.ofSeconds(2);

  private final Remote remote;
  private final Inbox inbox;
  private volatile URI url;
  private volatile boolean contacted;
  private volatile @Nullable String session;
  private volatile @Nullable String revision;

  public StreamableHttp(URI url, Remote remote, Inbox inbox) {
    this.url = url;
    this.remote = remote;
    this.inbox = inbox;
  }

  @Override
  public void send(Outgoing message) {
    post(message, 0);
  }

  private void post(Outgoing message, int redirects) {
    Map<String, String> headers = headers(EITHER);
    headers.putAll(message.headers());
    remote.post(url, headers, message, new Posted(message, redirects));
  }

  private Map<String, String> headers(String accept) {
    Map<String, String> headers = remote.headers(accept);
    if (session != null) {
      headers.put(HttpHeaders.MCP_SESSION_ID, session);
    }
    if (revision != null) {
      headers.put(HttpHeaders.PROTOCOL_VERSION, revision);
    }
    return headers;
  }

  private Map<String, String> resuming(@Nullable String lastEvent) {
    Map<String, String> headers = headers(EVENTS);
    if (lastEvent != null) {
      headers.put(HttpHeaders.LAST_EVENT_ID, lastEvent);
    }
    return headers;
  }

  private void later(long millis, Runnable action) {
    Deadlines.after(
        Duration.ofMillis(millis),
        () -> {
          if (!remote.closed()) {
            action.run();
          }
        });
  }

  @Override
  public boolean streamsPerRequest() {
    return true;
  }

  @Override
  public void initialized(String agreed) {
    revision = agreed;
  }

  @Override
  public void listen() {
    if (revision != null) {
      remote.stream(url, resuming(null), new Standing(null, false));
    }
  }

  @Override
  public void close() {
    remote.close();
    if (session != null) {
      CompletableFuture<Void> done = new CompletableFuture<>();
      Answer ignored =
          new Answer(remote.intake(inbox, null)) {
            @Override
            void ended(@Nullable String failure) {
              done.complete(null);
            }
          };
      Exchange farewell = remote.bodiless(HttpMethod.DELETE, url, headers(EITHER), ignored);
      done.completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
      farewell.hangUp();
    }
  }

  /** The response to a message. */
  private final class Posted extends Answer {
    private final Outgoing message;
    private final int redirects;
    private final boolean inSession = session != null;
    private volatile @Nullable Timeout linger;

    Posted(Outgoing message, int redirects) {
      super(remote.intake(inbox, message));
      this.message = message;
      this.redirects = redirects;
    }

    @Override
    public boolean departing() {
      return message.depart();
    }

    @Override
    public void head(HttpResponse<?> response) {
      super.head(response);
      if (succeeded()) {
        if (!contacted) {
          session = response.header(HttpHeaders.MCP_SESSION_ID);
          contacted = true;
        }
        message.delivered();
      }
      if (events() != null) {
        // A server should end the stream with its answer, but need not.
        var unused =
            message.outcome().thenRun(() -> linger = Deadlines.after(LINGER, message::hangUp));
      }
    }

    @Override
    void ended(@Nullable String failure) {
      if (linger != null) {
        linger.cancel();
      }
      if (message.outcome().isDone() || followed() || resumed(message, events(), null)) {
        return;
      }
      JsonNode complaint = complaint();
      boolean answers =
          complaint.has("error")
              && message.id() != 0
              && complaint.path("id").asLong() == message.id();
      boolean lacksMethod =
          answers && complaint.path("error").path("code").asInt() == Protocol.METHOD_NOT_FOUND;
      if (status() == 401
          || (inSession && (status() == 404 ? !lacksMethod : !answers && forgotSession()))) {
        inbox.ended(ending(Ending.Kind.FORGOTTEN, failure));
      } else if (answers) {
        inbox.received(complaint, message);
      } else if (!message.sent()) {
        inbox.ended(ending(Ending.Kind.UNREACHABLE, failure));
      }
      settle(message, failure);
    }

    // Only the handshake follows a redirect, such as from /mcp to /mcp/, and only within the
    // origin.
    private boolean followed() {
      String redirect = redirect();
      URI target =
          contacted || redirect == null || redirects == REDIRECTS
              ? null
              : Remote.within(url, redirect);
      if (target != null) {
        url = target;
        message.redirected();
        post(message, redirects + 1);
      }
      return target != null;
    }
  }

  /** A 2025 server may close a request's stream early, and give the rest when asked for it. */
  private boolean resumed(
      Outgoing message, @Nullable EventReader events, @Nullable String earlier) {
    String lastEvent = events == null ? null : events.lastId() == null ? earlier : events.lastId();
    if (events == null || lastEvent == null || revision == null) {
      return false;
    }
    Answer rest =
        new Answer(remote.intake(inbox, message)) {
          @Override
          void ended(@Nullable String failure) {
            if (!message.outcome().isDone() && !resumed(message, events(), lastEvent)) {
              message.fail(problem(failure));
            }
          }
        };
    later(
        events.retryMillis(),
        () -> {
          if (!message.outcome().isDone()) {
            Exchange exchange = remote.bodiless(HttpMethod.GET, url, resuming(lastEvent), rest);
            var unused =
                message.outcome().thenRun(exchange::hangUp); // Servers leave this one open.
          }
        });
    return true;
  }

  /** The stream of what belongs to no request. A server need not offer one. */
  private final class Standing extends Answer {
    private final @Nullable String earlier;
    private final boolean offered;

    Standing(@Nullable String earlier, boolean offered) {
      super(remote.intake(inbox, null));
      this.earlier = earlier;
      this.offered = offered;
    }

    @Override
    void ended(@Nullable String failure) {
      EventReader events = events();
      if (events != null) {
        String lastEvent = events.lastId() == null ? earlier : events.lastId();
        later(
            events.retryMillis(),
            () -> remote.stream(url, resuming(lastEvent), new Standing(lastEvent, true)));
      } else if (offered && (status() == 401 || forgotSession())) {
        inbox.ended(ending(Ending.Kind.FORGOTTEN, failure));
      } else if (offered && status() == 0) {
        inbox.ended(ending(Ending.Kind.UNREACHABLE, failure));
      } else if (offered || status() == 0 || status() >= 500) {
        later(10_000, () -> remote.stream(url, resuming(null), new Standing(null, offered)));
      }
    }
  }
}
