package dev.toolgate.guardian.screen;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.tool.ToolSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallMaskTest {
  private static final Policy POLICY =
      Policy.compile(
          PolicySpec.builder().workspace("/srv/app").build(),
          new Machine("/home/me", List.of(), Disk.NONE));

  private static ObjectNode arguments(String command) {
    return JsonNodeFactory.instance.objectNode().put("command", command);
  }

  /** The facts as an approval stores them. */
  private static Facts facts(String command) {
    Action action =
        Action.tool(
            ToolName.of("shell", "run"),
            ToolSpec.of(ToolKind.SHELL, Map.of("command", Role.COMMAND)),
            arguments(command));
    return Facts.fromJson(
        POLICY.evaluate(action, Target.plain("/srv/app", true), Caller.ORDINARY).facts().toJson());
  }

  private static String shown(String command) {
    return CallMask.of(facts(command)).arguments(arguments(command)).path("command").asText();
  }

  /** The password stands between « and ». Each of its pieces has "qz" in it. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "zip -rP «qzword» out.zip src",
        "zip -qrP«qz1» out.zip src",
        "zip -P «qz/qz.qz» out.zip src",
        "mysql -u root -p'«qz qz;$qz|(qz)»' shop < dump.sql",
        "mysql -vp\"«qz \\\"qz\\$qz»\" shop",
        "sudo mysql -p«qz\\ qz» shop",
        "sh -c \"mysql -p'«qz qz&»' shop\"",
        "sh -c 'mysql -p'\\''«qz $qz»'\\'' shop'",
        "docker compose exec db mysql -p'«qz qz»'",
        "docker run -e DB_PASSWORD='«qz qz»' image",
        "ssh host mysql -p«qz/qz.qz»",
        "sshpass -p «/qz//qz.d/../qz» ssh -p2222 host uptime",
        "sshpass -p '«qz@qz.qz»' ssh host",
        "tool --password «qzword»",
        "tool --password «~/qzqz»",
        "tool --db-password=«./qz/qz» run",
        "tool --token '«Qz qz»'",
        "PGPASSWORD='«qz qz»' psql",
        "export DB_PASSWORD=\"«qz qz/qz»\" && make",
        "htpasswd -bc users me «qz.qz/qz»",
        "htpasswd -b users \"${USER}\" '«qz qz»'",
        "rabbitmqctl add_user me «qzword»",
        "mysqladmin -u root password '«qz qz»'",
        "redis-cli AUTH «qzword»",
        "aws configure set aws_secret_access_key «Qz1/qz+qz»",
        "openssl enc -aes-256-cbc -pass 'pass:«qz qz»' -in a",
        "keytool -list -storepass «qzword»",
        "curl -su 'me:«qz $qz»' https://example.com",
        "psql 'postgres://me:«qz$qz&qz»@db/shop'",
        "echo «qzword» | docker login --password-stdin",
        "mysql -p'«qz qz»' <<EOF\nselect 1;\nEOF"
      })
  void aPasswordShowsNowhereAndTheRestStays(String marked) {
    String command = marked.replaceAll("[«»]", "");
    assertThat(shown(command)).isEqualTo(marked.replaceAll("«.*»", Secrets.MASK));
    Facts facts = facts(command);
    CallMask mask = CallMask.of(facts);
    assertThat(mask.derived(facts.toJson()).toString()).doesNotContainIgnoringCase("qz");
    facts.parts().forEach(part -> assertThat(mask.reason(part.text())).doesNotContain("qz"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ssh mysql -p2222",
        "ssh -v -i key mysql -p2222 uptime",
        "find mysql -print",
        "mysql -uphil shop",
        "mysql -p shop",
        "psql --no-password shop",
        "tool --credentials ./key.json --auth basic",
        "GOOGLE_APPLICATION_CREDENTIALS=/srv/key.json run",
        "rm -- --password /srv/data",
        "curl -u \"me:$AWS_SECRET\" https://example.com",
        "sh -c 'PASSWORD=$AWS_SECRET tool'",
        "mysql -p\"$(reboot)\"",
        "sshpass -p reboot true; time -p reboot",
        "mysql() { eval \"$1\"; }; mysql -p'; reboot now'"
      })
  void whatIsNoPasswordStays(String command) {
    assertThat(shown(command)).isEqualTo(command);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PASSWORD='x; reboot'; eval \"$PASSWORD\"",
        "python3 -c 'PASSWORD=1; reboot()'",
        "perl -e '--password=1; reboot'",
        "echo 'x -p'; reboot; echo ' y'; mysql -p'; reboot; echo '",
        "echo 'x -p'; $'\\x72eboot'; echo reboot' y'; mysql -p\"; \\$'\\\\x72eboot'; echo reboot\"",
        "mysql -p'; reboot(); b='; python3 <<EOF\na=' -p'; reboot(); b=' '\nEOF",
        "echo 'a; reboot' | sudo -S sh",
        "sshpass -p x@reboot.sh true; sh reboot.sh"
      })
  void aMaskHidesNoCommand(String command) {
    assertThat(shown(command)).contains("reboot");
  }

  @Test
  void aPasswordHidesNoOtherArgument() {
    String command = "sshpass -p 'rm -r x' ssh host";
    ObjectNode given = arguments(command).put("stdin", "-p rm -r x");
    assertThat(CallMask.of(facts(command)).arguments(given))
        .isEqualTo(arguments("sshpass -p '[redacted]' ssh host").put("stdin", "-p rm -r x"));
  }

  @Test
  void masksAListOfWordsAndAReasonThatIsCutShort() {
    CallMask mask = CallMask.of(facts("zip -rP 'two words' out.zip"));
    ObjectNode given = arguments("zip");
    given.putArray("args").add("-rP").add("two words").add("out.zip");
    assertThat(mask.arguments(given).path("args"))
        .hasToString("[\"-rP\",\"[redacted]\",\"out.zip\"]");
    assertThat(mask.reason("`zip -rP two …` asks")).isEqualTo("`zip -rP [redacted]…` asks");
  }
}
