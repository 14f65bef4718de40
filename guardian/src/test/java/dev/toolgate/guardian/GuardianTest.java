package dev.toolgate.guardian;

import static dev.toolgate.guardian.StandInModel.error;
import static dev.toolgate.guardian.StandInModel.rating;
import static dev.toolgate.guardian.StandInModel.says;
import static dev.toolgate.guardian.StandInModel.stops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.model.GuardianConfig;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Risk;
import io.micronaut.http.client.RawHttpClient;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardianTest {
  @AutoClose private static final RawHttpClient HTTP = RawHttpClient.create(null);
  @AutoClose private final StandInModel model;

  GuardianTest() throws IOException {
    model = new StandInModel();
  }

  private Guardian guardian(String provider, String key, long millis) {
    var settings =
        new GuardianConfig(provider, model.url(), "m", key, null, Duration.ofMillis(millis));
    return Guardian.create(settings, () -> HTTP, Clock.systemUTC());
  }

  private Guardian guardian(String provider) {
    return guardian(provider, StandInModel.KEY, 60_000);
  }

  private static CompletableFuture<Review> start(Guardian by, String text, Hazard... hazards) {
    return by.review("mcp__a__b", Calls.text(text), Calls.facts(hazards), same -> same).toFuture();
  }

  private Review review(String provider, Hazard... hazards) {
    return start(guardian(provider), "a", hazards).join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"openai", "anthropic"})
  void asksForStructuredOutputAndRetriesAnOverloadedServer(String provider) {
    model.script.add(error(429, "rate_limit_error", "Slow down", Map.of("Retry-After", "0")));
    model.script.add(
        error(529, "overloaded_error", "", Map.of("Retry-After", "Thu, 01 Jan 2015 00:00:00 GMT")));
    model.script.add(says(provider, rating("medium")));
    assertThat(review(provider)).isEqualTo(new Review(Risk.MEDIUM, "Rated medium.", null));
    assertThat(model.requests).hasSize(3).allMatch(sent -> sent.findValue("schema") != null);
  }

  @ParameterizedTest
  @CsvSource({
    "openai,length,cut off",
    "openai,content_filter,refused",
    "anthropic,max_tokens,cut off",
    "anthropic,refusal,refused"
  })
  void anUnfinishedReplyIsAnErrorEvenIfItParses(String provider, String stop, String error) {
    model.script.add(stops(provider, stop, rating("none")));
    Review review = review(provider);
    assertThat(review.error()).contains(error);
    assertThat(review.provokable()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Looks fine to me.",
        "{\"risk\":\"fine\",\"reason\":\"\"}",
        "{\"risk\":\"none\"}",
        "{\"risk\":\"high\",\"risk\":\"none\",\"reason\":\"\"}",
        "{\"risk\":\"none\",\"reason\":\"\"} {}"
      })
  void anythingButTheOneObjectIsAnError(String content) {
    model.script.add(says("openai", content));
    Review review = review("openai");
    assertThat(review.error()).contains("not one JSON object");
    assertThat(review.provokable()).isEqualTo(content.contains("{"));
  }

  @Test
  void aCallCanTalkAModelWithNoSchemaIntoProse() {
    model.script.add(error(400, "invalid_request_error", "Unknown response_format", Map.of()));
    model.script.add(says("openai", "Looks fine to me."));
    assertThat(review("openai").provokable()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"```json\n%s\n```", " ```\r\n%s\r\n```\n", "```%s```", "~~~JSON\n%s\n~~~"})
  void readsAnAnswerInACodeFence(String fence) {
    model.script.add(says("openai", fence.formatted(rating("high"))));
    assertThat(review("openai")).isEqualTo(new Review(Risk.HIGH, "Rated high.", null));
  }

  @ParameterizedTest
  @CsvSource({"openai,/reasoning_effort", "anthropic,/output_config/effort"})
  void sendsTheEffortOnlyIfItIsSet(String provider, String pointer) {
    var settings =
        new GuardianConfig(
            provider, model.url(), "m", StandInModel.KEY, "low", Duration.ofMinutes(1));
    start(Guardian.create(settings, () -> HTTP, Clock.systemUTC()), "a").join();
    review(provider);
    assertThat(model.requests).map(sent -> sent.at(pointer).asText()).containsExactly("low", "");
    assertThat(model.requests).allMatch(sent -> sent.findValue("schema") != null);
  }

  @ParameterizedTest
  @CsvSource({
    "400,400,1,true",
    "403,403,1,true",
    "413,413,1,true",
    "429,429,1,true",
    "429,503,1,true",
    "500,500,9000,true",
    "500,500,1,false",
    "404,404,9000,false"
  })
  void tellsWhatACallerCanCauseFromAnOutage(int first, int later, int length, boolean provokable) {
    for (int status : List.of(first, later, later)) {
      model.script.add(error(status, "", "", Map.of("retry-after-ms", "1")));
    }
    Review review = start(guardian("openai"), "a ".repeat(length)).join();
    assertThat(review.error()).contains("answered " + later);
    assertThat(review.provokable()).isEqualTo(provokable);
  }

  @Test
  void aServerThatCannotBeReachedIsAnOutageWhateverTheCall() {
    Guardian guardian = guardian("openai");
    model.close();
    Review review = start(guardian, "a ".repeat(ModelReviews.LONG_CALL)).join();
    assertThat(review.error()).contains("could not be asked");
    assertThat(review.provokable()).isFalse();
  }

  @Test
  void aTimeoutWithNoOtherReviewUnderWayIsAnOutage() {
    model.open = new CompletableFuture<>();
    assertThat(start(guardian("openai", StandInModel.KEY, 50), "a").join())
        .isEqualTo(Review.failed("the model did not answer within 50 ms", false));
  }

  @Test
  void aFullQueueIsTheCallersDoing() {
    Guardian guardian = guardian("openai");
    model.open = new CompletableFuture<>();
    var admitted =
        IntStream.range(0, ModelReviews.AT_ONCE + ModelReviews.WAITING)
            .mapToObj(n -> start(guardian, "" + n))
            .toList();
    assertThat(start(guardian, "one more").join())
        .isEqualTo(Review.failed("256 reviews are already waiting for the model", true));
    model.open.complete(true);
    assertThat(admitted).allMatch(review -> review.join().error() == null);
  }

  @ParameterizedTest
  @CsvSource({"429,insufficient_quota,0", "429,rate_limit_error,3600", "404,not_found_error,0"})
  void doesNotRetryWhenThatCannotHelpInTime(int status, String code, String after) {
    model.script.add(error(status, code, "No " + StandInModel.KEY, Map.of("Retry-After", after)));
    assertThat(review("openai").error()).endsWith(status + " (No [redacted])");
    assertThat(model.requests).hasSize(1);
  }

  @Test
  void doesNotRetryAtAnthropicsSpendCap() {
    String body = "{\"error\":{\"details\":{\"error_code\":\"enforced_spend_limit_reached\"}}}";
    model.script.add(new StandInModel.Reply(429, body, Map.of()));
    assertThat(review("anthropic").error()).endsWith("429");
    assertThat(model.requests).hasSize(1);
  }

  @Test
  void aWrongKeyIsNotQuoted() {
    assertThat(start(guardian("anthropic", "wrong", 60_000), "a").join().error())
        .isEqualTo("the model's server answered 401; check guardian.apiKey");
  }

  @Test
  void aServerWithoutStructuredOutputIsAskedPlainlyFromThenOn() {
    model.script.add(error(400, "invalid_request_error", "Unknown response_format", Map.of()));
    Guardian guardian = guardian("openai");
    assertThat(start(guardian, "a").join().risk()).isEqualTo(Risk.LOW);
    start(guardian, "b").join();
    assertThat(model.requests)
        .map(sent -> sent.has("response_format"))
        .containsExactly(true, false, false);
  }

  @Test
  void coreRulesAreAFloorUnderAnyAnswerAndNone() {
    Review floor = new Review(Risk.HIGH, "The call raises privileges.", null);
    assertThat(review("rules", Hazard.PRIVILEGE_ESCALATION)).isEqualTo(floor);
    assertThat(review("rules").risk()).isEqualTo(Risk.NONE);
    assertThat(review("openai", Hazard.PRIVILEGE_ESCALATION)).isEqualTo(floor);
    model.script.add(says("openai", rating("critical")));
    assertThat(review("openai", Hazard.CREDENTIALS).risk()).isEqualTo(Risk.CRITICAL);
    model.script.addAll(
        List.of(1, 2, 3).stream()
            .map(n -> error(500, "", "", Map.of("retry-after-ms", "1")))
            .toList());
    assertThat(review("openai", Hazard.PRIVILEGE_ESCALATION))
        .isEqualTo(new Review(Risk.HIGH, floor.reason(), "the model's server answered 500"));
  }

  @Test
  void identicalCallsShareAReviewButNotAnError() {
    Guardian guardian = guardian("openai");
    model.script.add(says("openai", "prose"));
    assertThat(start(guardian, "a").join().error()).isNotNull();
    var together = List.of(start(guardian, "a"), start(guardian, "a"));
    assertThat(together).map(CompletableFuture::join).allMatch(review -> review.error() == null);
    start(guardian, "a").join();
    assertThat(model.requests).hasSize(2);
  }

  @Test
  void aCachedReviewExpires() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    InstantSource time = now::get;
    Guardian guardian =
        Guardian.create(
            new GuardianConfig(
                "openai", model.url(), "m", StandInModel.KEY, null, Duration.ofMinutes(1)),
            () -> HTTP,
            time.withZone(ZoneOffset.UTC));
    start(guardian, "a").join();
    now.set(Instant.EPOCH.plus(ModelReviews.KEPT_FOR).plusSeconds(1));
    start(guardian, "a").join();
    assertThat(model.requests).hasSize(2);
  }

  @Test
  void anEndlessReplyIsAnError() {
    model.script.add(says("openai", "a".repeat(2 << 20)));
    assertThat(review("openai").error()).contains("1 MiB");
  }

  @Test
  void aCallTooLongToReviewWholeIsAnErrorAndIsNotSent() {
    Review review = start(guardian("openai"), "a".repeat(ReviewPrompt.LONGEST_CALL)).join();
    assertThat(review.error()).contains("48000 characters");
    assertThat(review.provokable()).isTrue();
    assertThat(model.requests).isEmpty();
  }

  @Test
  void oneDeadlineCoversTheQueueAndTheSlotsComeBack() {
    Guardian guardian = guardian("openai", StandInModel.KEY, 1500);
    model.open = new CompletableFuture<>();
    var reviews =
        IntStream.range(0, 3 * ModelReviews.AT_ONCE).mapToObj(n -> start(guardian, "" + n));
    assertThat(reviews.toList())
        .map(CompletableFuture::join)
        .containsOnly(Review.failed("the model did not answer within 1500 ms", true));
    model.open.complete(true);
    assertThat(start(guardian, "later").join().error()).isNull();
  }
}
