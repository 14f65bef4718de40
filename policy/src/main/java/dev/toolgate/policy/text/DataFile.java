package dev.toolgate.policy.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads the engine's shipped data files, in which a line that starts with # is a comment. */
public final class DataFile {
  private DataFile() {}

  public static List<String> lines(String name) {
    try (InputStream in = DataFile.class.getResourceAsStream("/dev/toolgate/policy/" + name)) {
      byte[] bytes = Objects.requireNonNull(in, name).readAllBytes();
      return new String(bytes, StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lines under each {@code [heading]}, in the file's order. */
  public static Map<String, List<String>> sections(String name) {
    Map<String, List<String>> sections = new LinkedHashMap<>();
    List<String> current = new ArrayList<>();
    for (String line : lines(name)) {
      if (line.startsWith("[") && line.endsWith("]")) {
        current = new ArrayList<>();
        sections.put(line.substring(1, line.length() - 1), current);
      } else {
        current.add(line.strip());
      }
    }
    return sections;
  }

  /** The lines under one heading of a file that has it. */
  public static List<String> section(String name, String heading) {
    return Objects.requireNonNull(sections(name).get(heading), heading);
  }
}
