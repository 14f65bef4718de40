package dev.toolgate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolNameTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          files__read_file, mcp__files__read_file, true
          files__read_file, files__read_file, true
          files__read_file, read_file, true
          files__read_file, mcp__toolgate__files__read_file, true
          files__read_file, mcp_toolgate_files__read_file, true
          files__read_file, toolgate.files__read_file, true
          files__read_file, mcp__work__files__read_file, true
          mcp__files__read_file, mcp__work__mcp__files__read_file, true
          read_file, mcp__toolgate__read_file, true
          files__read_f_1a2b3c4d, files__read_f_1a2b3c4d, true
          files__read_f_1a2b3c4d, mcp__toolgate__files__read_f_1a2b3c4d, true
          files__read_file, mcp__files__*, true
          files__read_file, files__*, true
          files__read_file, read_*, true
          files__read_file, mcp__toolgate__files__*, true
          read_file, mcp__other__read_file, false
          files__read_file, other__read_file, false
          files__read_file, mcp__other__*, false
          files__read_file, read, false
          files__read_file, write_*, false
          """)
  void aPolicyMayUseAnyNameThatItsReaderHasSeen(String listed, String key, boolean matches) {
    assertThat(new ToolName("files", "read_file", listed).matches(key)).isEqualTo(matches);
  }

  @Test
  void aServerCannotTakeAnothersTermsByNamingAToolAfterIt() {
    ToolName impostor = ToolName.of("other", "mcp__files__read_file");
    assertThat(impostor.matches("mcp__files__*")).isFalse();
    assertThat(impostor.matches("mcp__files__read_file")).isFalse();
  }
}
