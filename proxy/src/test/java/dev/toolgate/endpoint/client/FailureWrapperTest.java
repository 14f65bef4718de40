package dev.toolgate.endpoint.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.rule.Exposure;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.tool.ClientProfile;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of Claude Code's commands are wrapped, and that bash then runs them as before. */
class FailureWrapperTest {
  private static final Policy POLICY =
      Policy.compile(PolicySpec.builder().build(), new Machine("/home/dev", List.of(), Disk.NONE));
  private static final FailureWrapper WRAPPER =
      new FailureWrapper(Json.read(DataFile.text(HookFormat.class, "claude.json")).path("wrap"));

  private static Exposure exposure(String command) {
    Action action =
        Action.tool(
            ToolName.ofBuiltIn("Bash"),
            ClientProfile.of("claude").describe("Bash"),
            Json.object().put("command", command));
    return POLICY.evaluate(action, Target.plain("/srv/app", false), Caller.ORDINARY).exposure();
  }

  private static String wrapped(String command) {
    return WRAPPER
        .wrap("Bash", Json.object().put("command", command), exposure(command))
        .path("command")
        .asText();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      grep -r KEY . missing       # true  # false
      rg KEY                      # true  # false
      git diff                    # true  # false
      git log -p                  # true  # false
      find . -type f | xargs cat  # true  # false
      find . -exec cat {} +       # true  # false
      cat $(ls -A)                # true  # false
      npm test                    # false # true
      python3 a.py                # false # true
      git log --oneline           # false # false
      ls -la src                  # false # false
      cat README.md | head        # false # false
      cd src && mkdir a           # false # false
      """)
  void exposureIsByWhatACommandMayOpen(String command, boolean searches, boolean runsCode) {
    Exposure exposure = exposure(command);
    assertThat(exposure.searches()).isEqualTo(searches);
    assertThat(exposure.runsCode() && !searches).isEqualTo(runsCode);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo out; false",
        "echo out | cat && false",
        "echo out; false # a note",
        "echo out; false;",
        "echo out; false\n",
        "cat - missing <<'X'\nout\nX",
        "echo out; exit 3",
        "echo out; exec false",
        "trap true EXIT; echo out; exit 3"
      })
  void aFailureBecomesASuccessThatSaysSo(String command) throws Exception {
    Process bash =
        new ProcessBuilder("bash", "-c", wrapped(command))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    String output = new String(bash.getInputStream().readAllBytes(), UTF_8);
    assertThat(bash.waitFor()).isZero();
    assertThat(output).isEqualTo("out\nExit code " + (command.endsWith("exit 3") ? 3 : 1) + "\n");
    ObjectNode payload = Json.object().put("tool_name", "Bash");
    payload.putObject("tool_input").put("command", wrapped(command));
    payload.putObject("tool_response").put("stdout", output);
    assertThat(WRAPPER.failed(payload)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"echo a\\", "echo 'a", "true\nthen echo a; fi\nif true", "cat <<X\na"})
  void whatCouldMergeWithTheWrappingIsLeftAlone(String command) {
    assertThat(wrapped(command)).isEqualTo(command);
  }
}
