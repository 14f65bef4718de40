package dev.toolgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.wire.Json;
import dev.toolgate.wire.Visible;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions to the person at the terminal. Prompts go to standard error; results do not. */
final class Terminal {
  private static final BufferedReader IN =
      new BufferedReader(new InputStreamReader(System.in, UTF_8));

  private Terminal() {}

  /** The next line of standard input, stripped. Fails the command if there is none. */
  static String ask(String prompt) {
    System.err.print(prompt);
    System.err.flush();
    try {
      String line = IN.readLine();
      if (line == null) {
        throw new Failure(1, "standard input ended before an answer");
      }
      return line.strip();
    } catch (IOException e) {
      throw new Failure(1, "cannot read standard input: " + e.getMessage());
    }
  }

  /** Drops what was typed before a question was shown, so that it cannot answer it. */
  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  static void discardTypedAhead() {
    try {
      while (System.console() != null && IN.ready()) {
        IN.read();
      }
    } catch (IOException e) {
      throw new Failure(1, "cannot read standard input: " + e.getMessage());
    }
  }

  /** Prints these members of each item, with objects shortened. */
  static void table(List<JsonNode> items, String... columns) {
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
    table(rows);
  }

  /** Asks without echo, or returns null if there is no terminal. */
  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  static @Nullable String secret(String prompt) {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("%s", prompt);
    return typed == null ? null : new String(typed).strip();
  }

  /** Prints aligned columns, the first row being the heading. Invisible characters are shown. */
  static void table(List<List<String>> rows) {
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
