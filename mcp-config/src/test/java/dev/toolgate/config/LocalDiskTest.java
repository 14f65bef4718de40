package dev.toolgate.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalDiskTest {
  private static Path root;

  @BeforeAll
  static void links(@TempDir Path dir) throws IOException {
    root = dir.toRealPath();
    Files.createFile(Files.createDirectories(root.resolve("real/deep")).resolve("file"));
    Files.createSymbolicLink(root.resolve("link"), Path.of("real/deep"));
    Files.createSymbolicLink(root.resolve("chain"), root.resolve("link"));
    Files.createSymbolicLink(root.resolve("dangling"), Path.of("link/../new"));
    Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
  }

  @ParameterizedTest
  @CsvSource({
    "chain/file, real/deep/file",
    "chain/new/newer, real/deep/new/newer",
    "dangling, real/new",
    "link/../new, real/new",
    "missing/./../link/new, real/deep/new",
    "link/file/beneath, real/deep/file/beneath",
    "loop/x, loop/x"
  })
  void aPathLeadsWhereTheKernelWouldTakeIt(String path, String target) {
    assertThat(LocalDisk.INSTANCE.resolve(root + "/" + path)).isEqualTo(root + "/" + target);
  }

  @Test
  void whatIsNoPathHereIsLeftAsItIs() {
    assertThat(LocalDisk.INSTANCE.resolve("C:/Users")).isEqualTo("C:/Users");
    assertThat(LocalDisk.INSTANCE.resolve("/a\0b")).isEqualTo("/a\0b");
    assertThat(LocalDisk.INSTANCE.list(root + "/link")).containsExactly("file");
    assertThat(LocalDisk.INSTANCE.list(root + "/missing")).isEmpty();
  }
}
