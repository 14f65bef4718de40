package dev.toolgate.policy;

import static dev.toolgate.policy.Case.strictness;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.shell.Node;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Neither a wrapper around a command nor a further limit in a policy loosens a verdict. */
class NeverLooserTest {

  private static final List<Case> CASES =
      Case.FILES.stream().flatMap(file -> Case.in(file).stream()).toList();

  @Provide
  Arbitrary<Case> calls() {
    return Arbitraries.of(CASES);
  }

  /** Not those for a Windows shell, nor a syntax error, which the wrapper's own text could mend. */
  @Provide
  Arbitrary<Case> commands() {
    return Arbitraries.of(
        CASES.stream()
            .filter(each -> each.form().equals("command"))
            .filter(each -> each.cwd() == null || each.cwd().startsWith("/"))
            .filter(each -> !Dialect.BASH.parse(each.text(), 0).windowsPaths())
            .filter(each -> Dialect.BASH.parse(each.text(), 0).error() == null)
            .toList());
  }

  /** LINE stands for the command, QUOTED for it as one word, and WORDS for it as a program. */
  @Provide
  Arbitrary<List<String>> wrappers() {
    return Arbitraries.of(
            "sh -c QUOTED",
            "eval QUOTED",
            "bash <<< QUOTED",
            "sudo WORDS",
            "env UNUSED=1 timeout 5 WORDS",
            "echo $( LINE\n)",
            "x=\"$( LINE\n)\"",
            "ls; LINE",
            "LINE\nls",
            "true && { LINE\n}",
            "if true; then LINE\nfi",
            "wrapped() { LINE\n}; wrapped")
        .list()
        .ofMinSize(1)
        .ofMaxSize(3);
  }

  /** Fields of a policy, each of which only takes something away. */
  @Provide
  Arbitrary<String> limits() {
    return Arbitraries.of(
        "{deny: [\"**/*.md\", \"src\"]}",
        "{files: {\"*\": \"ro\"}}",
        "{files: {\"/srv/app\": \"rw\"}}",
        "{unprotect: []}",
        "{shell: \"off\"}",
        "{shell: \"sandboxed\"}",
        "{gui: \"off\"}",
        "{guiApps: [\"Notes\"]}",
        "{tunnelTargets: []}",
        "{approvalTools: [\"mcp__up__*\"]}",
        "{tools: {\"*\": {requireConfirmForPaths: [\"/srv/app\"], allowedDomains: []}}}",
        "{commands: {rules: [\"deny git *\", \"deny ls *\"]}}",
        "{commands: {presets: [\"no-destructive\"]}}",
        "{commands: {unanalysable: \"deny\"}}",
        "{commands: {allowlist: true, programs: [\"git\", \"ls\", \"make\", \"rm\", \"cat\"]}}");
  }

  @Property(seed = "3", tries = 3000)
  void aWrapperLoosensNothing(
      @ForAll("commands") Case plain, @ForAll("wrappers") List<String> wrappers) {
    String line = plain.text();
    for (String wrapper : wrappers) {
      line = wrap(wrapper, line);
    }
    assertThat(strictness(plain.with(line).decide()))
        .as(line)
        .isGreaterThanOrEqualTo(strictness(plain.decide()));
  }

  @Property(seed = "3", tries = 1500)
  void aLimitLoosensNothing(@ForAll("calls") Case call, @ForAll("limits") String limit) {
    ObjectNode fields = Fixtures.fields(call.policy());
    add(Fixtures.json(limit), fields);
    assertThat(strictness(call.call().under(Fixtures.compile(Fixtures.spec(fields)))))
        .isGreaterThanOrEqualTo(strictness(call.decide()));
  }

  private static String wrap(String wrapper, String line) {
    String quoted = "'" + line.replace("'", "'\\''") + "'";
    if (wrapper.contains("WORDS")) {
      boolean simple =
          Dialect.BASH.parse(line, 0).body() instanceof Node.Simple command
              && command.assignments().isEmpty()
              && !line.startsWith("!");
      return wrapper.replace("WORDS", simple ? line : "sh -c " + quoted);
    }
    return wrapper.contains("LINE")
        ? wrapper.replace("LINE", line)
        : wrapper.replace("QUOTED", quoted);
  }

  /** A list of what is denied grows; a list of what is allowed is set only where there was none. */
  private static void add(ObjectNode limit, ObjectNode policy) {
    limit
        .properties()
        .forEach(
            field -> {
              String key = field.getKey();
              switch (key) {
                case "commands", "tools" ->
                    add((ObjectNode) field.getValue(), policy.withObjectProperty(key));
                case "deny", "rules", "presets", "approvalTools" ->
                    field.getValue().forEach(item -> policy.withArrayProperty(key).insert(0, item));
                case "files", "guiApps", "programs" -> policy.putIfAbsent(key, field.getValue());
                default -> policy.set(key, field.getValue());
              }
            });
  }
}
