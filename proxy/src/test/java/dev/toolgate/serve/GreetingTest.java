package dev.toolgate.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.Peers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GreetingTest {
  @ParameterizedTest
  @ValueSource(strings = {"toolgate", "/opt/my tools/toolgate", "/home/o'neil/$HOME/*"})
  void theLaunchersPathReachesTheShellAsOneWord(String path) {
    List<String> echo = List.of("sh", "-c", "printf '[%s]' " + Greeting.quoted(path));
    assertThat(Peers.run(echo, Map.of(), "").out()).isEqualTo("[" + path + "]");
  }
}
