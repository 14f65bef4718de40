package dev.toolgate.upstream.http;

import dev.toolgate.upstream.link.Ending;
import dev.toolgate.upstream.link.Inbox;
import dev.toolgate.upstream.link.Outgoing;
import dev.toolgate.upstream.link.Transport;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP+SSE transport of 2024-11-05: one stream brings every message, and says where to post.
 */
public final class SseTransport implements Transport {
  private final SessionRequests remote;
  private final Inbox inbox;
  private final CompletableFuture<URI> endpoint = new CompletableFuture<>();

  public SseTransport(URI url, SessionRequests remote, Inbox inbox) {
    this.remote = remote;
    this.inbox = inbox;
    remote.stream(
        url,
        remote.headers(Address.EVENTS),
        new ResponseReader(remote.intake(inbox, null)) {
          @Override
          void endpoint(String reference) {
            URI target = SessionRequests.within(url, reference);
            if (target == null) {
              inbox.ended(
                  new Ending(Ending.Kind.LOST, "the server named an endpoint on another origin"));
            } else {
              endpoint.complete(target);
            }
          }

          @Override
          void ended(@Nullable String failure) {
            inbox.ended(ending(Ending.Kind.LOST, failure));
          }
        });
  }

  @Override
  public void send(Outgoing message) {
    ResponseReader receipt =
        new ResponseReader(remote.intake(inbox, message)) {
          @Override
          public boolean departing() {
            return message.depart();
          }

          @Override
          void ended(@Nullable String failure) {
            if (succeeded()) {
              message.delivered();
              return;
            }
            if (status() == 401 || status() == 404) {
              inbox.ended(ending(Ending.Kind.FORGOTTEN, failure));
            }
            settle(message, failure);
          }
        };
    var unused =
        endpoint.thenAccept(
            url -> remote.post(url, remote.headers(Address.EITHER), message, receipt));
  }

  @Override
  public void close() {
    remote.close();
  }
}
