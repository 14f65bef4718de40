package dev.toolgate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.model.CallRule;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.policy.model.ClientTools;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.History;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.Panel;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.SandboxSpec;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.model.Tally;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ToolSpec;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CallRulesTest {
  private static final ObjectMapper EXACT =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();
  private static final Instant NOON = Instant.parse("2030-01-31T12:00:00Z");
  private static final Circumstances ANN =
      new Circumstances("ann", List.of("finance"), "laptop", NOON);
  private static final CallRule.Window HOUR = new CallRule.Window(Duration.ofHours(1), "1h");

  /** Each row has whether the condition holds, the condition, the tool and its arguments. */
  private static final String CASES =
      """
      yes   # args.n <= 100 # pay # {n: 100}
      yes   # facts.sql.operations == ['delete', 'select'] && facts.sql.tables == ['a', 'b'] # postgres/query # {sql: 'delete from app.a where id in (select id from B)'}
      yes   # 'app.a' in facts.sql.qualifiedTables # run # {command: 'psql -c "table app.a"'}
      no    # facts.sql.operations == ['select'] # postgres/query # {sql: 'select pg_sleep(1)'}
      no    # 'pay' in facts.sql.tables # run # {command: 'ls'}
      doubt # 'pay' in facts.sql.tables # run # {command: 'psql -f a.sql'}
      yes   # args.n <= 100 # pay # {n: 99.5}
      no    # args.n <= 100 # pay # {n: 100.01}
      yes   # args.n > 99.5 && args.n == 100.0 && args.n in [100.0] # pay # {n: 100}
      yes   # args.n == 100 && args.n in [1, 100] # pay # {n: 1e2}
      yes   # args.n * args.price + 1 > 25 # pay # {n: 10, price: 2.5}
      yes   # args.n % 2 == 1 && args.list[args.n] == 'b' # pay # {n: 1, list: ['a', 'b']}
      yes   # args.n > 0.3 # pay # {n: 0.30000000000000004}
      doubt # args.n <= 100 # pay # {}
      doubt # args.n <= 100 # pay # {n: '50'}
      doubt # args.n <= 100 # pay # {n: [50]}
      doubt # args.n <= 100 # pay # {n: null}
      doubt # args.n <= 100 # pay # {n: 100.00000000000000001}
      doubt # args.n <= 100 # pay # {n: 1e999}
      doubt # args.n <= 0 # pay # {n: 1e-999}
      doubt # args.n > 0 # pay # {n: 9007199254740993}
      doubt # args.n * args.n * args.n > 0 # pay # {n: 9007199254740}
      doubt # args.n == 500 # pay # {n: '500'}
      doubt # args.n != 500 # pay # {n: '500'}
      doubt # args.n in [500, 600] # pay # {n: '500'}
      doubt # 'main' in args.branches # pay # {branches: ['dev', ['main']]}
      doubt # args.force == true # pay # {force: 'true'}
      doubt # args.force # pay # {force: 1}
      doubt # args.branch != 'main' # pay # {branch: null}
      doubt # has(args.force) && args.force # pay # {Force: true}
      doubt # 'force' in args.options # pay # {options: {FORCE: true}}
      no    # has(args.force) && args.force # pay # {other: 1e999}
      yes   # args.a == null && args.b != null && args.c != null # pay # {a: null, b: 'x', c: 1}
      yes   # args.a == {'b': [1, 2.0]} && args.a != {'c': 1} && 'b' in args.a # pay # {a: {b: [1.0, 2]}}
      yes   # type(args.n) == int && type(args.s) != int # pay # {n: 1, s: 'x'}
      yes   # args.n > 1 || args.missing > 1 # pay # {n: 2}
      yes   # args.to.all(t, t.lowerAscii().endsWith('@example.com')) # pay # {to: ['A@Example.com']}
      yes   # args.exists(key, key.matches('^x-')) # pay # {'x-a': 1}
      yes   # tool == 'pay' && server == 'up' && kind == 'other' # pay # {}
      yes   # user.name == 'ann' && 'finance' in user.groups && connection == 'laptop' # pay # {}
      yes   # now.getHours('Europe/Paris') == 13 && now > timestamp('2030-01-01T00:00:00Z') # pay # {}
      yes   # facts.programs == ['git', 'ls'] && 'git push origin' in facts.commands # run # {command: 'git push origin && /bin/ls'}
      yes   # facts.paths.exists(p, p.path == '/srv/app/a' && p.access == 'write') # save # {path: 'a'}
      yes   # facts.urls == ['https://example.com/'] && facts.hazards == [] # post # {url: 'https://example.com/'}
      doubt # 'git push origin' in facts.commands # run # {command: 'git push $REMOTE'}
      """;

  static List<String> cases() {
    return CASES.lines().toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void doubtMatchesEveryActionButAllow(String row) {
    String[] cells = row.split(" +# ");
    Evaluation allowed =
        judge(policy(Mode.DEFAULT, CallRule.of("*", cells[1], Verdict.ALLOW)), cells[2], cells[3]);
    Evaluation denied =
        judge(policy(Mode.AUTO, CallRule.of("*", cells[1], Verdict.DENY)), cells[2], cells[3]);
    assertThat(allowed.verdict())
        .as(denied.decisive().reason())
        .isEqualTo(cells[0].equals("yes") ? Verdict.ALLOW : Verdict.APPROVE);
    assertThat(denied.verdict()).isEqualTo(cells[0].equals("no") ? Verdict.ALLOW : Verdict.DENY);
    assertThat(denied.decisive().reason().contains("could not be worked out"))
        .isEqualTo(cells[0].equals("doubt"));
  }

  @Test
  void aDoubtIsExplainedWithoutTheValue() {
    Policy policy = policy(Mode.AUTO, CallRule.of("pay", "int(args.pin) > args.n", Verdict.DENY));
    assertThat(judge(policy, "pay", "{pin: 'hunter2', n: 1}").decisive().reason())
        .doesNotContain("hunter2");
    assertThat(judge(policy, "pay", "{pin: '1'}").decisive().reason())
        .endsWith("a value is missing.");
    assertThat(judge(policy, "pay", "{pin: '1', n: '1'}").decisive().reason())
        .endsWith("a value has the wrong type.");
    assertThat(
            Fixtures.call("pay", json("{}"), null, false)
                .under(policy(Mode.AUTO, CallRule.of("pay", "'a' in user.groups", Verdict.DENY)))
                .decisive()
                .reason())
        .endsWith("the user is not known.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "args.l.exists(a, args.l.exists(b, a + b < 0))",
        "args.l.exists(a, args.text.contains(string(a)))",
        "args.l.exists(a, a + 5000 in args.l)"
      })
  void tooMuchWorkIsADoubt(String when) {
    ObjectNode arguments = json("{}").put("text", "x".repeat(100_000));
    IntStream.range(0, 3000).forEach(arguments.putArray("l")::add);
    assertThat(
            judge(
                    policy(Mode.AUTO, CallRule.of("pay", when, Verdict.DENY)),
                    "pay",
                    arguments.toString())
                .decisive()
                .reason())
        .endsWith("too much work.");
  }

  @Test
  void keysThatDifferOnlyInCaseAreRefusedWhereAConditionReads() {
    Policy policy = policy(Mode.AUTO, CallRule.of("pay", "args.n > 100", Verdict.DENY));
    assertThat(judge(policy, "pay", "{n: 5, N: 500}").decisive().kind())
        .isEqualTo(Finding.Kind.MALFORMED);
    assertThat(judge(policy, "pay", "{n: 5, l: [{s: 1, '\u017f': 2}]}").decisive().kind())
        .isEqualTo(Finding.Kind.MALFORMED);
    assertThat(judge(policy, "other", "{n: 5, N: 500}").verdict()).isEqualTo(Verdict.ALLOW);
  }

  @Test
  void allowLiftsOnlyASoftAsk() {
    Policy policy =
        policy(
            Mode.MANUAL,
            CallRule.of("*", null, Verdict.ALLOW),
            CallRule.of("pay", null, Verdict.APPROVE));
    assertThat(Case.outcome(judge(policy, "run", "{command: 'make'}"))).isEqualTo("allow");
    assertThat(Case.outcome(judge(policy, "run", "{command: 'rm -r build'}"))).isEqualTo("confirm");
    assertThat(Case.outcome(judge(policy, "run", "{command: '$X'}"))).isEqualTo("approve");
    assertThat(Case.outcome(judge(policy, "run", "{command: 'cat .env'}"))).isEqualTo("deny");
    assertThat(Case.outcome(judge(policy, "pay", "{}"))).isEqualTo("approve");
    Caller demoted = new Caller(Caller.ORDINARY.scopes(), Caller.Standing.DEMOTED, false);
    assertThat(judge(policy, "run", "{command: 'make'}").by(demoted).hard()).isTrue();
  }

  @Test
  void aToolThatIsAlwaysDeniedIsNotListedAndItsPromptIsNoWayRound() {
    Policy policy =
        policy(
            Mode.AUTO,
            CallRule.of("fetch", null, Verdict.DENY),
            CallRule.of("*", "args.n > 1", Verdict.DENY));
    Target target = Target.plain(null, false);
    ToolName fetch = ToolName.of("up", "fetch");
    assertThat(policy.unusable(fetch, ToolKind.READ, target, Caller.ORDINARY)).isPresent();
    assertThat(policy.unusable(ToolName.of("up", "pay"), ToolKind.READ, target, Caller.ORDINARY))
        .isEmpty();
    Function<String, Action> prompt =
        arguments ->
            Action.prompt(
                fetch, ToolSpec.of(ToolKind.READ, Map.of()), null, "fetch", json(arguments));
    assertThat(
            Stream.of(
                    prompt.apply("{url: 'https://example.com'}"),
                    prompt.apply("{}"),
                    Action.resource("up", "note://1"))
                .map(action -> policy.evaluate(action, target, Caller.ORDINARY).verdict()))
        .containsExactly(Verdict.DENY, Verdict.ALLOW, Verdict.ALLOW);
  }

  @Test
  void aRuleCanNameAClientsBuiltInTool() {
    Policy policy =
        policy(
            Mode.AUTO,
            CallRule.of(
                "builtin__Task",
                "server == 'builtin' && tool == 'Task' && args.n > 1",
                Verdict.DENY));
    assertThat(
            Stream.of(ToolName.ofBuiltIn("Task"), ToolName.of("up", "Task"))
                .map(
                    name ->
                        Action.tool(name, ToolSpec.of(ToolKind.OTHER, Map.of()), json("{n: 2}")))
                .map(
                    action ->
                        policy
                            .evaluate(action, Target.plain(null, false), Caller.ORDINARY)
                            .verdict()))
        .containsExactly(Verdict.DENY, Verdict.ALLOW);
  }

  @Test
  void aBudgetSumsExactlyAndRefundsNothing() {
    Policy policy = policy(Mode.AUTO, budget("args.n", "0.3", Verdict.DENY));
    MemoryHistory history = new MemoryHistory();
    assertThat(
            Stream.of("0.1", "0.2", "-5", "0.01", "'0'")
                .map(n -> forward(policy, history, NOON, "pay", "{n: " + n + "}")))
        .containsExactly("allow", "allow", "allow", "deny", "deny");
    assertThat(forward(policy, history, NOON.plusSeconds(3601), "pay", "{n: 0.3}"))
        .isEqualTo("allow");
  }

  @Test
  void budgetsThatCountTheSameCountACallOnceAndADoubtUsesThemUp() {
    Policy policy =
        policy(Mode.AUTO, budget(null, "2", Verdict.CONFIRM), budget(null, "3", Verdict.DENY));
    MemoryHistory history = new MemoryHistory();
    assertThat(IntStream.range(0, 4).mapToObj(i -> forward(policy, history, NOON, "pay", "{}")))
        .containsExactly("allow", "allow", "confirm", "deny");
    assertThat(
            judge(policy(Mode.AUTO, budget("args.n", "70", Verdict.APPROVE)), "pay", "{n: '5'}")
                .tallies())
        .extracting(Tally::amount)
        .containsExactly(new BigDecimal(70));
  }

  @Test
  void afterLooksBackAsFarAsItSays() {
    Policy policy = policy(Mode.AUTO, after(Verdict.APPROVE));
    MemoryHistory history = new MemoryHistory();
    assertThat(
            Stream.of("pay", "other", "pay", "read_inbox", "pay")
                .map(tool -> forward(policy, history, NOON, tool, "{}")))
        .containsExactly("allow", "allow", "allow", "allow", "approve");
    assertThat(forward(policy, history, NOON.plusSeconds(3601), "pay", "{}")).isEqualTo("allow");
  }

  @Test
  void aRulesPanelReplacesThePolicysUnlessSomethingElseIsAHardAsk() {
    Panel finance = new Panel(Panel.Who.NAMED, List.of("finance"), 2);
    Panel admins = new Panel(Panel.Who.ADMINS, List.of(), 1);
    Policy policy =
        policy(
            Mode.DEFAULT,
            new CallRule(List.of("run"), null, null, null, Verdict.APPROVE, finance, null, null));
    assertThat(judge(policy, "run", "{command: 'make'}").panels(admins)).containsExactly(finance);
    assertThat(judge(policy, "run", "{command: '$X'}").panels(admins))
        .containsExactly(finance, admins);
    assertThat(judge(policy, "run", "{command: '$X'}").panels(Panel.DEFAULT))
        .containsExactly(finance);
    assertThat(judge(policy, "pay", "{}").panels(admins)).containsExactly(admins);
  }

  @Provide
  Arbitrary<CallRule> rules() {
    Arbitrary<Verdict> actions = Arbitraries.of(Verdict.class);
    return Arbitraries.oneOf(
        Combinators.combine(
                Arbitraries.of("*", "pay", "run", "mcp__up__s*", "other"),
                rows().map(cells -> cells.get(1)).injectNull(0.2),
                actions)
            .as(CallRule::of),
        actions.map(CallRulesTest::after),
        Combinators.combine(
                Arbitraries.of("args.n").injectNull(0.5),
                Arbitraries.of("0", "1", "150"),
                Arbitraries.of(Verdict.CONFIRM, Verdict.APPROVE, Verdict.DENY))
            .as(CallRulesTest::budget));
  }

  @Provide
  Arbitrary<List<CallRule>> ruleLists() {
    return rules().list().ofMaxSize(3);
  }

  @Provide
  Arbitrary<List<String>> rows() {
    return Arbitraries.of(cases()).map(row -> List.of(row.split(" +# ")));
  }

  @Property(seed = "18", tries = 600)
  void aRuleOtherThanAllowLoosensNothing(
      @ForAll Mode mode,
      @ForAll("ruleLists") List<CallRule> rules,
      @ForAll("rules") CallRule added,
      @ForAll("rows") List<String> call,
      @ForAll boolean first,
      @ForAll boolean used) {
    net.jqwik.api.Assume.that(added.action() != Verdict.ALLOW);
    List<CallRule> more = new ArrayList<>(rules);
    more.add(first ? 0 : more.size(), added);
    History history = (counter, window) -> used ? BigDecimal.valueOf(100) : BigDecimal.ZERO;
    Function<List<CallRule>, Integer> strictness =
        all ->
            Case.strictness(
                judge(policy(mode, all.toArray(CallRule[]::new)), call.get(2), call.get(3))
                    .given(history));
    assertThat(strictness.apply(more))
        .isGreaterThanOrEqualTo(strictness.apply(rules))
        .isNotNegative();
  }

  private static CallRule budget(@Nullable String sum, String max, Verdict action) {
    return new CallRule(
        List.of("pay"),
        null,
        null,
        new CallRule.Budget(sum, new BigDecimal(max), HOUR),
        action,
        null,
        null,
        null);
  }

  private static CallRule after(Verdict action) {
    return new CallRule(
        List.of("pay"),
        null,
        new CallRule.After(List.of("crm", "read_*"), HOUR),
        null,
        action,
        null,
        null,
        null);
  }

  private static String forward(
      Policy policy, MemoryHistory history, Instant at, String tool, String arguments) {
    Evaluation evaluation = judge(policy, tool, arguments).given(history.at(at));
    if (evaluation.verdict() != Verdict.DENY) {
      history.add(evaluation.tallies(), at);
    }
    return Case.outcome(evaluation);
  }

  private static Policy policy(Mode mode, CallRule... rules) {
    return Fixtures.compile(
        PolicySpec.builder().mode(mode).workspace("/srv/app").rules(List.of(rules)).build());
  }

  private static Evaluation judge(Policy policy, String tool, String arguments) {
    Fixtures.Call call = Fixtures.call(tool, json(arguments), "/srv/app", false);
    return policy.evaluate(call.action(), call.target(), Caller.ORDINARY, ANN);
  }

  private static ObjectNode json(String text) {
    try {
      return (ObjectNode) EXACT.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  private static Evaluation command(
      Policy policy, ToolName name, String directory, String arguments) {
    ToolSpec shell = ToolSpec.of(ToolKind.SHELL, Map.of("command", Role.COMMAND));
    return policy.evaluate(
        Action.tool(name, shell, json(arguments)),
        Target.plain(directory, true),
        Caller.ORDINARY,
        ANN);
  }

  private static Policy sandboxed(CallRule rule) {
    return Fixtures.compile(
        PolicySpec.builder()
            .workspace("/srv/app")
            .shell(ShellAccess.SANDBOXED)
            .sandbox(new SandboxSpec(true, null, true))
            .clientTools(ClientTools.DEFER)
            .rules(List.of(rule))
            .build());
  }

  @Test
  void aRulesPanelAloneCannotLetACallLeaveTheSandboxOrLiftABuiltInToolsHardAsk() {
    Panel team = new Panel(Panel.Who.NAMED, List.of("team"), 1);
    Panel admins = new Panel(Panel.Who.ADMINS, List.of(), 2);
    Policy policy =
        sandboxed(new CallRule(List.of("*"), null, null, null, Verdict.APPROVE, team, null, null));
    ToolName run = ToolName.of("up", "run");
    ToolName bash = ToolName.ofBuiltIn("Bash");
    assertThat(command(policy, run, "/srv/app", "{command: 'make'}").panels(admins))
        .containsExactly(team);
    assertThat(
            command(policy, run, "/srv/app", "{command: 'make', unsandboxed: true}").panels(admins))
        .containsExactly(team, admins);
    assertThat(command(policy, bash, "/srv/app", "{command: 'make'}").panels(admins))
        .containsExactly(team);
    assertThat(command(policy, bash, "/srv/app", "{command: 'rm -rf src'}").panels(admins))
        .containsExactly(team, admins);
  }

  @Test
  void aSandboxedCommandIsJudgedInTheWorkspaceIfItsServersDirectoryIsOutside() {
    String when = "facts.paths.exists(p, p.path == '/srv/app/billing')";
    Policy policy =
        sandboxed(new CallRule(List.of("run"), when, null, null, Verdict.DENY, null, null, null));
    ToolName run = ToolName.of("up", "run");
    Evaluation moved = command(policy, run, "/srv/apple", "{command: 'cat billing'}");
    assertThat(moved.verdict()).isEqualTo(Verdict.DENY);
    assertThat(moved.facts().cwd()).isEqualTo("/srv/app");
    assertThat(command(policy, run, "/srv/app/web", "{command: 'cat billing'}").verdict())
        .isEqualTo(Verdict.ALLOW);
    assertThat(
            command(policy, run, "/srv/apple", "{command: 'cat billing', unsandboxed: true}")
                .facts()
                .cwd())
        .isEqualTo("/srv/apple");
  }
}
