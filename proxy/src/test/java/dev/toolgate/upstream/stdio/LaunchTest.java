package dev.toolgate.upstream.stdio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchTest {
  @TempDir Path bin;

  @Test
  void onWindowsNpxIsItsBatchFileAndAnAmpersandStaysInItsArgument() throws IOException {
    Files.createFile(bin.resolve("npx"));
    Path batch = Files.createFile(bin.resolve("npx.cmd"));
    Map<String, String> gateway =
        Map.of("Path", "missing;" + bin, "SystemRoot", "C:\\Windows", "SECRET", "s");
    Launch launch =
        Launch.of(
            List.of("npx", "-y", "https://example.com/?a=1&b=2"),
            Map.of("OWN", "o"),
            null,
            gateway,
            true);
    assertThat(launch.command())
        .containsExactly(batch.toString(), "-y", "\"https://example.com/?a=1&b=2\"");
    assertThat(launch.environment()).containsOnlyKeys("PATH", "SYSTEMROOT", "OWN");
  }

  @Test
  void theProgramIsFoundOnTheServersOwnPath() throws IOException {
    File program = Files.createFile(bin.resolve("server")).toFile();
    Map<String, String> env = Map.of("PATH", bin.toString());
    assertThatThrownBy(() -> Launch.of(List.of("server"), env, null))
        .hasMessage("it is not on the PATH");
    assertThat(program.setExecutable(true)).isTrue();
    assertThat(Launch.of(List.of("server"), env, null).command())
        .containsExactly(program.getPath());
  }

  @Test
  void aCommonMistakeIsNamed() {
    assertThatThrownBy(() -> Launch.of(List.of("npx -y server"), Map.of(), null))
        .hasMessageContaining("put its arguments in args");
    assertThatThrownBy(() -> Launch.of(List.of("sh"), Map.of(), bin.resolve("none")))
        .hasMessageContaining("none is not a directory");
  }
}
