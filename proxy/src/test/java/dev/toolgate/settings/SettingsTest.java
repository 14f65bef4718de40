package dev.toolgate.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.config.Section;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.Signals;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestGateway;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
  @Test
  void anEditAppliesWhileRunningAndABrokenOneChangesNothing() {
    try (TestGateway gateway = TestGateway.start("policies:\n  p: {mode: auto}")) {
      Settings settings = gateway.bean(Settings.class);
      gateway.write("policies:\n  p: {mode: plan}");
      await()
          .until(() -> settings.current().policies().get("p").policy().spec().mode() == Mode.PLAN);
      Config good = settings.current();
      gateway.write("policies:\n  p: {mode: auto, denny: []}");
      await().during(Duration.ofMillis(1200)).until(() -> settings.current().equals(good));
    }
  }

  @Test
  void aFileThatNobodyEditsOrThatIsEmptiedIsNotApplied() {
    Path dir = Scratch.directory();
    Path file = Scratch.write(dir.resolve("toolgate.yaml"), "policies:\n  p: {mode: auto}");
    StartOptions options = new StartOptions(ConfigFile.load(file, Map.of()), Map.of(), Map.of());
    try (Database database = Database.open(dir, null);
        Scheduler scheduler = new Scheduler()) {
      Settings settings =
          new Settings(options, database, Sealer.open(dir, null), new Signals(database));
      Config first = settings.current();
      var unused = new FileWatcher(options, settings, scheduler);
      await().during(Duration.ofMillis(1200)).until(() -> settings.current().equals(first));
      Scratch.write(file, "");
      await().during(Duration.ofMillis(1500)).until(() -> settings.current().equals(first));
    }
  }

  @Test
  void storedEntriesAreSealedAndAnotherKeyIsRefused() {
    Path dir = Scratch.directory();
    StartOptions options =
        new StartOptions(
            ConfigFile.parse("", dir.resolve("toolgate.yaml"), Map.of()), Map.of(), Map.of());
    try (Database database = Database.open(dir, null)) {
      Sealer sealer = Sealer.open(dir, null).checkedAgainst(database);
      ObjectNode entry =
          Json.readObject("{\"command\": \"x\", \"env\": {\"API_KEY\": \"private-value\"}}");
      new Settings(options, database, sealer, new Signals(database))
          .update(edit -> edit.put(Section.SERVERS, "s", entry));

      assertThat(
              database.<String>read(
                  handle -> handle.select("SELECT sealed FROM settings").mapTo(String.class).one()))
          .doesNotContain("private-value");
      assertThat(
              new Settings(options, database, sealer, new Signals(database))
                  .current()
                  .servers()
                  .get("s")
                  .env())
          .containsValue("private-value");
      assertThatThrownBy(() -> Sealer.open(dir, "another key").checkedAgainst(database))
          .hasMessageContaining("secretKey");
    }
  }

  @Test
  void undoingTheGatewaysOwnEditAtOnceTakesItsRuleOutOfForce() {
    Path dir = Scratch.directory();
    String original = "policies:\n  p: {mode: manual}\n";
    Path file = Scratch.write(dir.resolve("toolgate.yaml"), original);
    StartOptions options = new StartOptions(ConfigFile.load(file, Map.of()), Map.of(), Map.of());
    try (Database database = Database.open(dir, null);
        Scheduler scheduler = new Scheduler()) {
      Settings settings =
          new Settings(options, database, Sealer.open(dir, null), new Signals(database));
      ObjectNode rule = Json.object().put("tool", "pay").put("action", "allow");
      new FileEdits(options, settings, database)
          .append(List.of("policies", "p", "rules"), rule, handle -> {});
      assertThat(settings.current().policies().get("p").policy().spec().rules()).hasSize(1);

      Scratch.write(file, original);
      var unused = new FileWatcher(options, settings, scheduler);
      await().until(() -> settings.current().policies().get("p").policy().spec().rules().isEmpty());
    }
  }
}
