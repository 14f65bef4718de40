package dev.toolgate.policy;

import static dev.toolgate.policy.Fixtures.judge;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.SandboxSpec;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ToolConfig;
import dev.toolgate.policy.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluationTest {

  /** Every directory holds so many files, and {@code link} leads to a protected one. */
  private static Policy withFiles(int count) {
    List<String> names =
        Stream.concat(IntStream.range(0, count).mapToObj(n -> "f" + n), Stream.of("link")).toList();
    Disk disk =
        new Disk() {
          @Override
          public String resolve(String path) {
            return path.equals("/srv/app/link") ? "/srv/app/.env" : path;
          }

          @Override
          public List<String> list(String directory) {
            return names;
          }
        };
    return Policy.compile(Policy.builtIn("full"), new Machine("/home/dev", List.of(), disk));
  }

  @ParameterizedTest
  @CsvSource({
    "npm test, false, false, ALLOW, sandbox.autoAllow",
    "npm test, true, false, APPROVE, mode",
    "echo x > .vscode/tasks.json, false, false, DENY, sandbox.runs-later",
    "git config core.pager x, false, false, DENY, sandbox.runs-later",
    "echo x > .vscode/tasks.json, false, true, APPROVE, sandbox.escape"
  })
  void theSandboxesTermsHoldOnlyInThePolicysOwn(
      String command, boolean device, boolean leaves, Verdict verdict, String rule) {
    PolicySpec spec =
        PolicySpec.builder()
            .workspace("/srv/app")
            .shell(ShellAccess.SANDBOXED)
            .sandbox(new SandboxSpec(true, null, true))
            .build();
    Action action =
        Action.tool(
            ToolName.of("s", "run"),
            ToolSpec.of(ToolKind.SHELL, Map.of("command", Role.COMMAND)),
            JsonNodeFactory.instance
                .objectNode()
                .put("command", command)
                .put("unsandboxed", leaves));
    Finding decisive =
        Fixtures.compile(spec)
            .evaluate(
                action,
                new Target(Target.Directories.of("/srv/app"), true, device, null),
                Caller.ORDINARY)
            .decisive();
    assertThat(decisive.verdict()).isEqualTo(verdict);
    assertThat(decisive.rule()).startsWith(rule);
  }

  @Test
  void anEarlierFindingHidesNoLaterOne() {
    Policy policy =
        Fixtures.compile(
            Fixtures.spec(Fixtures.json("{files: {\"/srv/app\": \"rw\"}, deny: [\"*.pem\"]}")));
    Evaluation evaluation = judge(policy, "cat /srv/x .env a.pem; rm -r build; $CMD");
    assertThat(evaluation.findings().stream().map(Finding::kind))
        .containsExactly(
            Kind.FILES,
            Kind.PROTECTED_PATH,
            Kind.HIDDEN_PATH,
            Kind.DESTRUCTIVE,
            Kind.UNANALYSABLE,
            Kind.MODE);
    assertThat(evaluation.decisive().kind()).isEqualTo(Kind.FILES);
  }

  @Test
  void whatALookUpBudgetLeavesUnexaminedIsUnanalysable() {
    assertThat(judge(withFiles(1_900), "cat big/*").verdict()).isEqualTo(Verdict.ALLOW);
    assertThat(judge(withFiles(50_000), "cat li*").has(Kind.PROTECTED_PATH)).isTrue();
    for (String command :
        List.of(
            "cat big/*; cat li*",
            "cat */*/x",
            "cat " + "*".repeat(300),
            "cat " + "?".repeat(5_000))) {
      assertThat(judge(withFiles(2_100), command).has(Kind.UNANALYSABLE)).as(command).isTrue();
    }
    assertThat(judge(withFiles(200_000), "cat x*").has(Kind.UNANALYSABLE)).isTrue();
  }

  @Test
  void aCallersScopesHoldForWhatTheCallReallyDoes() {
    Fixtures.Call shot =
        Fixtures.call(
            "playwright/browser_snapshot", Fixtures.json("{filename: \"a.md\"}"), "/srv/app", true);
    Caller reader = new Caller(Set.of(ToolKind.READ), Caller.Standing.NORMAL, false);
    assertThat(
            Fixtures.policy("full")
                .evaluate(shot.action(), shot.target(), reader)
                .decisive()
                .rule())
        .isEqualTo("scopes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {commands: {presets: ["read-only-commands"]}} | SHELL | command | ls
          {mode: "auto"} | SHELL | command | ls
          {commands: {presets: ["read-only-commands"]}} | TERMINAL | command | ls
          {mode: "semi-auto", workspace: "/srv/app"} | EDIT | path | a.txt
          {mode: "acceptEdits", workspace: "/srv/app"} | EDIT | path | a.txt
          """)
  void onlyADeclaredArgumentSparesTheAsk(String fields, ToolKind kind, String name, String value) {
    Policy policy = Fixtures.compile(Fixtures.spec(Fixtures.json(fields)));
    Function<String, Evaluation> withSchemaOf =
        property -> {
          ObjectNode definition =
              Fixtures.json("{inputSchema: {properties: {" + property + ": {}}}}");
          ToolSpec spec =
              ToolSpec.describe("act", definition, new ToolConfig(kind, Map.of()), null, false);
          Action action =
              Action.tool(ToolName.of("up", "act"), spec, Fixtures.json("{}").put(name, value));
          return policy.evaluate(action, Target.plain("/srv/app", true), Caller.ORDINARY);
        };
    assertThat(withSchemaOf.apply(name).verdict()).isEqualTo(Verdict.ALLOW);
    assertThat(withSchemaOf.apply("pid").verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(withSchemaOf.apply("pid").allUnder("/srv/app")).isFalse();
  }

  @Test
  void factsComeBackFromTheirStoredForm() {
    Facts facts =
        judge(Fixtures.policy("open"), "sudo rm -r ../a && curl https://example.com >> b").facts();
    assertThat(Facts.fromJson(facts.toJson()).toJson()).isEqualTo(facts.toJson());
    assertThat(Facts.fromJson(facts.toJson()).paths()).isEqualTo(facts.paths());
    assertThat(Facts.fromJson(facts.toJson()).notes()).isNotEmpty().isEqualTo(facts.notes());
    assertThat(facts.withTextsOf(facts.toJson().put("risk", "masked")).toJson())
        .isEqualTo(facts.toJson());
  }

  /** A path that counts only if a cd fails ends in a question mark. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          npx prettier --write a.js # named a.js
          cat a.js; npx prettier --write a.js # named a.js
          git log a.js # read a.js
          echo x >> log # append log
          echo x &>> log # append log
          echo x &> log # write log
          echo x >> log; echo y > log # write log
          cd sub && rm a # read sub, delete sub/a
          cd sub; rm a # read sub, delete sub/a, delete a?
          cd sub; rm a /srv/app/a # read sub, delete sub/a, delete a
          cd sub && ls; rm a # read sub, delete sub/a, delete a?
          if true; then cd sub; fi; rm a # read sub, delete sub/a, delete a
          true && cd sub; rm a # read sub, delete sub/a, delete a
          """)
  void aPathSaysHowSureItsEffectIs(String command, String expected) {
    Facts facts = judge(Fixtures.policy("open"), command).facts();
    assertThat(facts.paths())
        .map(
            use ->
                facts.effect(use)
                    + use.path().replace("/srv/app/", " ")
                    + (facts.caveat(use).contains("cd fails") ? "?" : ""))
        .containsExactly(expected.split(", "));
  }
}
