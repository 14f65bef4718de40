package dev.toolgate.config.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.config.read.Document;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class YamlTextTest {
  private static final String TYPED =
      """
      # Why
      mode: auto # for now
      offeredTo: [ann, bob] # the team
      deny:
        # Keys
        - a.key
        - b.key # old
      commands:
        rules:
          # Pushes
          - match: git push *
            action: approve # always
      # The end
      """;

  @Test
  void commentsStayWithWhatHasNotGone() {
    String edited =
        TYPED.replace("auto", "plan").replace(", bob", "").replace("  - b.key # old\n", "");

    assertThat(YamlText.of(Document.yaml(Path.of("edited"), edited).json(), TYPED))
        .containsSubsequence(
            "# Why",
            "mode: plan # for now",
            "[ann] # the team",
            "# Keys",
            "a.key",
            "# Pushes",
            "approve # always",
            "# The end")
        .doesNotContain("b.key", "bob");
  }
}
