package dev.toolgate.upstream.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.toolgate.wire.Threads;
import io.micronaut.http.ByteBodyHttpResponse;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.body.AvailableByteBody;
import io.netty.channel.Channel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.BaseSubscriber;

/** One HTTP request in flight. It reads the response as fast as its receiver takes it. */
final class Exchange implements Subscriber<HttpResponse<?>> {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

  private final Departures departures;
  private final Receiver receiver;
  private final String ticket;
  private final AtomicBoolean ended = new AtomicBoolean();
  private CompletableFuture<Void> taken = completedFuture(null);
  private volatile @Nullable Channel channel;
  private volatile boolean hungUp;
  private volatile boolean received;

  Exchange(Departures departures, Receiver receiver) {
    this.departures = departures;
    this.receiver = receiver;
    this.ticket = departures.expect(this::departing);
  }

  String ticket() {
    return ticket;
  }

  boolean ended() {
    return ended.get();
  }

  private boolean departing(Channel chosen) {
    channel = chosen;
    return !hungUp && receiver.departing();
  }

  /** Closes the connection, unless the response has ended and another request may be using it. */
  void hangUp() {
    hungUp = true;
    Channel open = channel;
    if (open != null && !received && !open.eventLoop().isShuttingDown()) {
      open.eventLoop()
          .execute(
              () -> {
                if (!received) {
                  var unused = open.close();
                }
              });
    }
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    subscription.request(1);
  }

  @Override
  public void onNext(HttpResponse<?> response) {
    try (ByteBodyHttpResponse<?> raw = (ByteBodyHttpResponse<?>) response) {
      if (channel == null) {
        throw new IllegalStateException("the HTTP client sent a request unannounced");
      }
      receiver.head(raw);
      if (raw.byteBody() instanceof AvailableByteBody whole) {
        received = true;
        taken = receiver.data(whole.toByteArray());
        end(null);
      } else {
        raw.byteBody().toByteArrayPublisher().subscribe(new Body());
      }
    } catch (RuntimeException e) {
      broke(e);
    }
  }

  @Override
  public void onError(Throwable error) {
    received = true;
    departures.forget(ticket);
    end(Threads.reason(error));
  }

  @Override
  public void onComplete() {}

  private void broke(Throwable error) {
    LOG.warn("A server's response could not be handled", error);
    hangUp();
    end("its response could not be handled");
  }

  private void end(@Nullable String failure) {
    if (ended.compareAndSet(false, true)) {
      var unused = taken.whenComplete((done, error) -> receiver.end(failure));
    }
  }

  private final class Body extends BaseSubscriber<byte[]> {
    @Override
    protected void hookOnSubscribe(Subscription subscription) {
      request(1);
    }

    @Override
    protected void hookOnNext(byte[] bytes) {
      taken = receiver.data(bytes);
      var unused =
          taken.whenComplete(
              (done, error) -> {
                if (error == null) {
                  request(1);
                } else {
                  broke(error);
                }
              });
    }

    @Override
    protected void hookOnComplete() {
      received = true;
      end(null);
    }

    @Override
    protected void hookOnError(Throwable error) {
      hangUp();
      end(Threads.reason(error));
    }
  }
}
