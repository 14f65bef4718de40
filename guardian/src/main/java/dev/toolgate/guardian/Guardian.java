package dev.toolgate.guardian;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.GuardianConfig;
import io.micronaut.http.client.RawHttpClient;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Rates the risk of calls: by the core rules, and by a model where one is configured. */
public final class Guardian implements AutoCloseable {
  /** The most bytes of a model's reply that are read. */
  public static final int LONGEST_REPLY = 1 << 20;

  private final @Nullable ModelReviews reviews;

  private Guardian(@Nullable ModelReviews reviews) {
    this.reviews = reviews;
  }

  /**
   * Makes a guardian.
   *
   * @param http asked for each request and never closed here; its own read timeout should be no
   *     shorter than the settings' timeout
   */
  public static Guardian create(
      GuardianConfig settings, Supplier<RawHttpClient> http, Clock clock) {
    if (settings.provider().equals("rules")) {
      return new Guardian(null);
    }
    ModelClient model = new ModelClient(Provider.of(settings), settings.apiKey(), http, clock);
    return new Guardian(new ModelReviews(model, settings.timeout(), clock));
  }

  /**
   * Reviews one call. The Mono never fails, and completes within the timeout.
   *
   * @param mask hides the configured secrets; the well-known formats are masked in any case
   */
  public Mono<Review> review(
      String toolName, ObjectNode arguments, Facts facts, UnaryOperator<String> mask) {
    return Mono.fromFuture(() -> start(toolName, arguments, facts, mask), true);
  }

  private CompletableFuture<Review> start(
      String toolName, ObjectNode arguments, Facts facts, UnaryOperator<String> mask) {
    Review floor = Review.byCoreRules(facts);
    if (reviews == null) {
      return CompletableFuture.completedFuture(floor);
    }
    try {
      return reviews
          .of(ReviewPrompt.quote(toolName, arguments, facts, mask))
          .thenApply(review -> review.atLeast(floor));
    } catch (RuntimeException e) {
      // The model has not been asked yet, so only the call can be at fault.
      return CompletableFuture.completedFuture(
          Review.failed(ReviewFailure.of(e).reason(), true).atLeast(floor));
    }
  }

  /**
   * Forgets the cached reviews. Those under way still finish: failing them would let their calls
   * through in {@code guard} mode whenever the configuration changes.
   */
  @Override
  public void close() {
    if (reviews != null) {
      reviews.forget();
    }
  }
}
