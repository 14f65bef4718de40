package dev.toolgate.guardian;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.model.GuardianMode;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardianRuleTest {
  @ParameterizedTest
  @CsvSource({
    "MONITOR,false,false,CRITICAL,down,ALLOW",
    "GUARD,false,false,MEDIUM,,ALLOW",
    "GUARD,false,false,HIGH,,DENY",
    "GUARD,true,false,CRITICAL,,APPROVE",
    "GUARD,false,false,NONE,down,ALLOW",
    "GUARD,false,true,NONE,down,APPROVE",
    "GUARD,false,true,HIGH,down,DENY",
    "STRICT,false,false,LOW,,ALLOW",
    "STRICT,false,false,MEDIUM,,DENY",
    "STRICT,true,false,MEDIUM,,APPROVE",
    "STRICT,true,true,NONE,down,DENY"
  })
  void turnsAReviewIntoAVerdict(
      GuardianMode mode,
      boolean onRisk,
      boolean onError,
      Risk risk,
      String error,
      Verdict verdict) {
    assertThat(new GuardianRule(mode, onRisk, onError).verdict(new Review(risk, "", error)))
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"MONITOR,NONE,ALLOW", "GUARD,NONE,APPROVE", "GUARD,HIGH,DENY", "STRICT,NONE,DENY"})
  void anErrorThatTheCallerCanCauseDoesNotSkipTheGuard(
      GuardianMode mode, Risk floor, Verdict verdict) {
    Review review = Review.failed("too long", true).atLeast(new Review(floor, "", null));
    assertThat(new GuardianRule(mode, false, false).verdict(review)).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"OFF,false,false", "MONITOR,false,true", "GUARD,false,true", "STRICT,true,true"})
  void onlyStrictReviewsReads(GuardianMode mode, boolean reads, boolean others) {
    GuardianRule rule = new GuardianRule(mode, false, false);
    assertThat(rule.reviews(ToolKind.READ)).isEqualTo(reads);
    assertThat(rule.reviews(ToolKind.OBSERVE)).isEqualTo(others);
  }
}
