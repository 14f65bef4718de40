package dev.toolgate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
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
}
