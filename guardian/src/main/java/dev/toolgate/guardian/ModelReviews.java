package dev.toolgate.guardian;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** The model's reviews: shared by identical calls, a few at a time, each within one deadline. */
final class ModelReviews {
  static final int AT_ONCE = 8;
  static final int WAITING = 256;
  static final Duration KEPT_FOR = Duration.ofMinutes(10);

  private final ModelClient model;
  private final Duration timeout;
  private final ConcurrencyLimit slots = new ConcurrencyLimit(AT_ONCE, WAITING);
  private final Cache<String, CompletableFuture<Review>> shared;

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
    CompletableFuture<Review> answer = new CompletableFuture<>();
    // An error leaves the cache before anyone hears of it, so that a repeat asks afresh.
    CompletableFuture<Review> told =
        answer.thenApply(
            review -> {
              if (review.error() != null) {
                shared.invalidate(key);
              }
              return review;
            });
    CompletableFuture<Review> earlier = shared.asMap().putIfAbsent(key, told);
    if (earlier != null) {
      return earlier;
    }
    long deadline = System.nanoTime() + timeout.toNanos();
    Review late = Review.failed("the model did not answer within " + timeout.toMillis() + " ms");
    var unused = answer.completeOnTimeout(late, timeout.toMillis(), MILLISECONDS);
    if (!slots.offer(() -> ask(call, deadline, answer), answer)) {
      answer.complete(Review.failed(WAITING + " reviews are already waiting for the model"));
    }
    return told;
  }

  private void ask(String call, long deadline, CompletableFuture<Review> answer) {
    Disposable request =
        Mono.defer(() -> model.ask(call, deadline))
            .subscribe(
                answer::complete,
                error -> answer.complete(Review.failed(ReviewFailure.describe(error))));
    var unused = answer.thenRun(request::dispose);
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
