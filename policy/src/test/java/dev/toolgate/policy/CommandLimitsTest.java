package dev.toolgate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.Verdict;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A command's length, its nesting, and how much it may expand to. */
class CommandLimitsTest {
  private static final int LONGEST = 256 * 1024;

  private static Evaluation decide(String command) {
    return Fixtures.judge(Fixtures.policy("open"), command);
  }

  @Test
  void theLengthIsCountedInBytes() {
    assertThat(decide("echo " + "a".repeat(LONGEST - 5)).verdict()).isEqualTo(Verdict.ALLOW);
    for (String text : new String[] {"a".repeat(LONGEST - 4), "€".repeat(LONGEST / 3)}) {
      Evaluation decision = decide("echo " + text);
      assertThat(decision.verdict()).isEqualTo(Verdict.DENY);
      assertThat(decision.decisive().reason()).contains("256 KiB");
    }
  }

  @ParameterizedTest
  @CsvSource({"'echo $(', ), 1", "'eval ', '', 1", "'nice ', '', 1", "'{ nice ls $(', '); }', 2"})
  void nestingIsCountedAcrossAllItsKinds(String opener, String closer, int levels) {
    int most = 32 / levels;
    assertThat(decide(opener.repeat(most) + "ls" + closer.repeat(most)).verdict())
        .isEqualTo(Verdict.ALLOW);
    Evaluation decision = decide(opener.repeat(most + 1) + "ls" + closer.repeat(most + 1));
    assertThat(decision.verdict()).isEqualTo(Verdict.DENY);
    assertThat(decision.decisive().reason()).contains("limit of 32");
  }

  /** Each is within the limit on length, and just past another limit. */
  static Stream<Arguments> tooLarge() {
    String fiveDirectories = "cd /srv/a || cd /srv/b || cd /srv/c || cd /srv/d; ";
    return Stream.of(
        Arguments.of(
            Named.of("directories", fiveDirectories + "cat" + " f".repeat(11_000)), "limit.paths"),
        Arguments.of(
            Named.of("long paths", "cd /" + "d".repeat(120) + " && cat" + " f".repeat(40_000)),
            "limit.paths"),
        Arguments.of(Named.of("commands", "a;".repeat(25_001)), "limit.commands"),
        Arguments.of(
            Named.of("wrappers", "nice ".repeat(30) + "echo" + " a".repeat(9_000)),
            "limit.commands"),
        Arguments.of(
            Named.of("shells", "eval ".repeat(30) + "echo" + " a".repeat(9_000)),
            "limit.commands"));
  }

  @ParameterizedTest
  @MethodSource("tooLarge")
  void whatMultipliesPastALimitIsDenied(String command, String rule) {
    Evaluation decision = decide(command);
    assertThat(decision.verdict()).isEqualTo(Verdict.DENY);
    assertThat(decision.decisive().rule()).isEqualTo(rule);
  }

  @Test
  void theMostPathsAndCommandsAreStillJudged() {
    assertThat(decide("cat" + " f".repeat(50_000)).verdict()).isEqualTo(Verdict.ALLOW);
    assertThat(decide("cat" + " f".repeat(49_999) + " .env").decisive().rule())
        .isEqualTo("protected.environment");
    assertThat(decide("a;".repeat(25_000)).verdict()).isEqualTo(Verdict.ALLOW);
  }

  @Test
  void theLimitsHoldForAllOfACallsArguments() {
    ObjectNode paths = Fixtures.json("{}");
    Collections.nCopies(50_001, "f").forEach(paths.putArray("paths")::add);
    assertThat(ruleFor("read_multiple_files", paths)).isEqualTo("limit.paths");

    ObjectNode many = Fixtures.json("{}");
    ObjectNode lengthy = Fixtures.json("{}");
    for (int n = 0; n < 5; n++) {
      many.withArray("steps").addObject().put("command", "a;".repeat(6_000));
      lengthy.withArray("steps").addObject().put("command", "echo " + "a".repeat(250_000));
    }
    assertThat(ruleFor("run_steps", many)).isEqualTo("limit.commands");
    assertThat(ruleFor("run_steps", lengthy)).isEqualTo("limit.commands");
  }

  @ParameterizedTest
  @CsvSource({
    "bash, limit.command",
    "xargs echo, limit.command",
    "echo $(cat), limit.command",
    "psql, limit.command",
    "cat >notes.txt, none",
    "cat | tee notes.txt, none",
    "git apply, protected.environment"
  })
  void inputThatBecomesWordsOrCommandsHasTheSameLimit(String command, String rule) {
    ObjectNode call =
        Fixtures.json("{}")
            .put("command", command)
            .put("stdin", "a\n".repeat(LONGEST) + "+++ b/.env\n");
    assertThat(ruleFor("commands/run_command", call)).isEqualTo(rule);
  }

  private static String ruleFor(String tool, ObjectNode arguments) {
    return Fixtures.call(tool, arguments, "/srv/app", true)
        .under(Fixtures.policy("open"))
        .decisive()
        .rule();
  }

  /** Following any of these in full would take quadratic or exponential time. */
  static Stream<Named<String>> tooMuch() {
    String deep = "cd " + "a/".repeat(1000);
    return Stream.of(
        Named.of("braces", "echo " + "{a,b}".repeat(40)),
        Named.of("a range", "echo {-999999999999999999..999999999999999999}"),
        Named.of("variables", "x=a; " + "x=$x$x; ".repeat(40) + "true"),
        Named.of("shifts", "set --" + " a".repeat(1000) + "; shift".repeat(500)),
        Named.of("loops", "for a in 1 2 3; do [[ $(".repeat(15) + ") ]]; done".repeat(15)),
        Named.of("calls", "f() { [[ " + "$a".repeat(500) + " ]]; }; " + "f; ".repeat(500) + "f"),
        Named.of("one input", "{ " + "sh; ".repeat(300) + "} <<<'#" + "a".repeat(1000) + "'"),
        Named.of("a long directory", deep + " && cat" + " f".repeat(500)),
        Named.of("its name", deep + " && echo" + " $PWD `pwd`".repeat(500)),
        Named.of("many scripts", "A=1 ".repeat(200) + "su" + " -c ls".repeat(200)));
  }

  @ParameterizedTest
  @MethodSource("tooMuch")
  void whatExpandsToTooMuchIsUnanalysableAndHidesNothing(String command) {
    Evaluation decision = decide(command);
    assertThat(decision.decisive().rule()).isEqualTo("commands.unanalysable");
    assertThat(decision.decisive().reason()).contains("too much");
    assertThat(decide(command + "; sh -c 'rm -rf /'").verdict()).isEqualTo(Verdict.DENY);
    assertThat(decide(command + "; cat ${unset:-a /etc/hosts}").verdict()).isEqualTo(Verdict.DENY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo {a..z}{a..z}{a..m}",
        "cd a; cd b; cd c; cd d; cat {a..z}{a..z}",
        "for a in {a..z}; do for b in {a..z}; do ls; ls; done; done"
      })
  void theCostIsThatOfWhatACommandExpandsTo(String command) {
    assertThat(decide(command).cost()).isGreaterThan(1 << 20);
  }

  @Test
  void anOrdinaryCommandAndALongTextCostLittle() {
    assertThat(decide("cd src && git grep -n name | head -20").cost()).isLessThan(8 << 10);
    assertThat(decide("cat >f <<'E'\n" + "a line\n".repeat(30_000) + "E").cost())
        .isLessThan(8 << 10);
  }
}
