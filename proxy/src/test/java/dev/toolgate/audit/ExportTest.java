package dev.toolgate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ExportTest {
  @Test
  void aCellThatStartsLikeAFormulaStaysText() {
    JsonNode item =
        Json.read(
            "{\"seq\": 1, \"connection\": \" @x\", \"tool\": \"=1+1\", \"arguments\": {\"a\": \"b,\\\"\"}, \"detail\": null}");
    assertThat(Export.CSV.line(item))
        .isEqualTo(
            "\"1\",\"\",\"\",\"' @x\",\"'=1+1\",\"{\"\"a\"\":\"\"b,\\\"\"\"\"}\",\"\",\"\"\r\n");
  }

  @Test
  void configuredSecretsAreFoundWhereverTheyStand() {
    KnownSecrets known =
        new KnownSecrets(Set.of("hunter2-hunter2", "hunter2-hunter2-longer", "비밀번호비밀번호"));
    assertThat(known.mask("hhunter2-hunter2-longerhunter2-hunter2 비밀번호비밀번호 hunter2"))
        .isEqualTo("h[secret][secret] [secret] hunter2");
  }
}
