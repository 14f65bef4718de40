package dev.toolgate.policy.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares the bash parser with {@code shfmt --to-json}. Commands are only parsed, never run. */
final class ShfmtComparison {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int BATCH = 100;

  final List<String> differences = new ArrayList<>();
  int agreed;
  int bothRefused;
  int simpleCommands;

  /** Takes a JSON-lines file, each line of which has a string {@code command}. */
  public static void main(String[] arguments) throws IOException {
    List<String> lines = Files.readAllLines(Path.of(arguments[0]));
    List<String> commands = new ArrayList<>();
    for (String line : lines) {
      if (!line.isBlank()) {
        commands.add(JSON.readTree(line).required("command").asText());
      }
    }
    ShfmtComparison comparison = of(commands);
    comparison.differences.forEach(System.out::println);
    System.out.printf(
        "%d commands: %d read alike (%d simple commands), %d refused by both, %d differ%n",
        commands.size(),
        comparison.agreed,
        comparison.simpleCommands,
        comparison.bothRefused,
        comparison.differences.size());
    System.exit(comparison.differences.isEmpty() ? 0 : 1);
  }

  static ShfmtComparison of(List<String> commands) throws IOException {
    ShfmtComparison comparison = new ShfmtComparison();
    for (int from = 0; from < commands.size(); from += BATCH) {
      comparison.batch(commands.subList(from, Math.min(commands.size(), from + BATCH)));
    }
    return comparison;
  }

  /** One shfmt reads many commands, each in braces. If they do not come out one each, it halves. */
  private void batch(List<String> commands) throws IOException {
    boolean alone = commands.size() == 1;
    StringBuilder text = new StringBuilder();
    commands.forEach(command -> text.append(alone ? command : "{\n" + command + "\n}\n"));
    byte[] source = text.toString().getBytes(UTF_8);
    JsonNode tree = shfmt(source);
    if (alone) {
      compare(commands.get(0), tree == null ? null : ShfmtOutline.of(tree, source));
    } else if (tree != null && tree.path("Stmts").size() == commands.size()) {
      for (int i = 0; i < commands.size(); i++) {
        compare(commands.get(i), ShfmtOutline.of(tree.path("Stmts").get(i), source));
      }
    } else {
      batch(commands.subList(0, commands.size() / 2));
      batch(commands.subList(commands.size() / 2, commands.size()));
    }
  }

  private void compare(String command, @Nullable List<String> theirs) {
    Script script = Dialect.BASH.parse(command, 0);
    List<String> ours = Outline.of(script);
    if (theirs == null && script.error() != null) {
      bothRefused++;
    } else if (theirs == null) {
      differ(command, "only shfmt refuses it");
    } else if (script.error() != null) {
      differ(command, "only Toolgate refuses it: " + script.error());
    } else if (ours.stream().sorted().toList().equals(theirs.stream().sorted().toList())) {
      agreed++;
      simpleCommands += ours.size();
    } else {
      differ(
          command,
          "only shfmt finds %s%n  only Toolgate finds %s"
              .formatted(without(theirs, ours), without(ours, theirs)));
    }
  }

  private void differ(String command, String how) {
    differences.add(JSON.getNodeFactory().textNode(command) + "\n  " + how);
  }

  private static List<String> without(List<String> all, List<String> some) {
    List<String> rest = new ArrayList<>(all);
    some.forEach(rest::remove);
    return rest;
  }

  /** Null if shfmt finds a syntax error, when it prints no tree. */
  private static @Nullable JsonNode shfmt(byte[] source) throws IOException {
    Process process =
        new ProcessBuilder("shfmt", "--language-dialect=bash", "--to-json")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(source);
    }
    JsonNode tree = JSON.readTree(process.getInputStream());
    return tree.isObject() ? tree : null;
  }
}
