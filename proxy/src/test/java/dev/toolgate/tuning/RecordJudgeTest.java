package dev.toolgate.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.audit.AuditEntry;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordJudgeTest {
  private static final Config CONFIG =
      ConfigFile.parse(
          """
      mcpServers:
        files: {command: files, tools: {write: {kind: edit, arguments: {path: write}}}}
      users: {dev: {role: member}}
      policies: {shared: {mode: acceptEdits}}
      connections:
        shop: {user: dev, policy: shared, workspace: /tmp/shop, token: shop-0123456789abcdef0123456789abcdef}
        blog: {user: dev, policy: shared, workspace: /tmp/blog, token: blog-0123456789abcdef0123456789abcdef}
      """,
          Path.of("/srv/toolgate.yaml"),
          Map.of("HOME", "/home/dev"));

  @ParameterizedTest
  @CsvSource({"/tmp/shop/a, ALLOW", "/tmp/scratch/a, ALLOW", "/tmp/blog/a, APPROVE"})
  void anotherProjectInTheTemporaryDirectoryAsksAsItDidAtTheGate(String path, Verdict verdict) {
    RecordedCall call =
        RecordedCall.of(
            new AuditEntry(
                0,
                "call_forwarded",
                "shop",
                "mcp__files__write",
                Json.text(Json.object().put("path", path)),
                "{\"server\": \"files\", \"policy\": \"shared\", \"kind\": \"edit\"}"));
    RecordJudge judge = new RecordJudge(CONFIG, List.of());
    assertThat(judge.judge(call, judge.policy(call).policy()).evaluation().verdict())
        .isEqualTo(verdict);
  }
}
