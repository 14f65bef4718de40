package dev.toolgate.guardian;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.toolgate.guardian.ReviewFailure.Origin;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** The model's reviews: shared by identical calls, a few at a time, each within one deadline. */
final class ModelReviews {
  static final int AT_ONCE = 8;
  static final int WAITING = 256;
  static final Duration KEPT_FOR = Duration.ofMinutes(10);

  /** A call of more characters than this could overflow a small context, or slow a model down. */
  static final int LONG_CALL = 8_000;

  private final ModelClient model;
  private final Duration timeout;
  private final ConcurrencyLimit slots = new ConcurrencyLimit(AT_ONCE, WAITING);
  private final Cache<String, CompletableFuture<Review>> shared;
  private final AtomicInteger underWay = new AtomicInteger();
  private final AtomicLong begun = new AtomicLong();

  ModelReviews(ModelClient model, Duration timeout, Clock clock) {
    this.model = model;
    this.timeout = timeout;
    this.shared =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(KEPT_FOR)
            .ticker(() -> MILLISECONDS.toNanos(clock.millis()))
            .build();
  }

  CompletableFuture<Review> of(String call) {
    String key = digest(call);
    CompletableFuture<Review> told = new CompletableFuture<>();
    CompletableFuture<Review> earlier = shared.asMap().putIfAbsent(key, told);
    if (earlier != null) {
      return earlier;
    }
    var unused =
        new Pending(call)
            .start()
            .thenAccept(
                review -> {
                  // An error leaves the cache before anyone hears of it, so that a repeat asks
                  // afresh.
                  if (review.error() != null) {
                    shared.invalidate(key);
                  }
                  told.complete(review);
                });
    return told;
  }

  /** One review, with the load that it met. The load tells a caller's doing from an outage. */
  private final class Pending {
    private final String call;
    private final long deadline = System.nanoTime() + timeout.toNanos();
    private final CompletableFuture<Review> answer = new CompletableFuture<>();
    private final long number = begun.incrementAndGet();
    private final int ahead = underWay.getAndIncrement();
    private volatile boolean throttled;

    Pending(String call) {
      this.call = call;
    }

    CompletableFuture<Review> start() {
      CompletableFuture<Review> review =
          answer
              .orTimeout(timeout.toMillis(), MILLISECONDS)
              .handle(
                  (given, error) -> {
                    underWay.decrementAndGet();
                    return error == null ? given : failed(error);
                  });
      if (!slots.offer(this::ask, answer)) {
        answer.completeExceptionally(
            new ReviewFailure(
                Origin.CALLER, WAITING + " reviews are already waiting for the model"));
      }
      return review;
    }

    private void ask() {
      Disposable request =
          Mono.defer(() -> model.ask(call, deadline, () -> throttled = true))
              .subscribe(answer::complete, answer::completeExceptionally);
      var unused = answer.whenComplete((review, error) -> request.dispose());
    }

    private Review failed(Throwable error) {
      boolean strained = throttled || ahead >= AT_ONCE || call.length() > LONG_CALL;
      if (error instanceof TimeoutException) {
        // A local model answers one call at a time, so even a few others can use up the time.
        boolean alone = ahead == 0 && begun.get() == number;
        return Review.failed(
            "the model did not answer within " + timeout.toMillis() + " ms", strained || !alone);
      }
      ReviewFailure failure = ReviewFailure.of(error);
      return Review.failed(
          failure.reason(),
          failure.origin() == Origin.CALLER || (failure.origin() == Origin.LOAD && strained));
    }
  }

  void forget() {
    shared.invalidateAll();
  }

  private static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
