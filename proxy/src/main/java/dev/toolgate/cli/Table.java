package dev.toolgate.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.text.Visible;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Rows and columns on standard output. */
final class Table {
  private Table() {}

  /** Prints these members of each item, with objects shortened. */
  static void print(List<JsonNode> items, String... columns) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.of(columns)
            .map(column -> column.replaceAll("([A-Z])", " $1").toUpperCase(Locale.ROOT))
            .toList());
    for (JsonNode item : items) {
      rows.add(
          Stream.of(columns)
              .map(item::path)
              .map(
                  value ->
                      value.isContainerNode()
                          ? Visible.shortened(Json.text(value), 70)
                          : value.asText(""))
              .toList());
    }
    print(rows);
  }

  /** Prints aligned columns, the first row being the heading. Invisible characters are shown. */
  static void print(List<List<String>> rows) {
    List<List<String>> shown =
        rows.stream().map(row -> row.stream().map(Visible::line).toList()).toList();
    int[] widths = new int[shown.get(0).size()];
    for (List<String> row : shown) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    for (List<String> row : shown) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(row.get(column))
            .append(" ".repeat(widths[column] - row.get(column).length() + 2));
      }
      System.out.println(line.toString().stripTrailing());
    }
  }
}
