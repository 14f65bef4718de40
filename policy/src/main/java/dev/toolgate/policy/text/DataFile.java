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

/**
 * Reads the data files that ship with Toolgate, in which a line that starts with # is a comment.
 */
public final class DataFile {
  private DataFile() {}

  /** The whole of a file that lies beside a class. */
  public static String text(Class<?> beside, String name) {
    try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(name, e);
    }
  }

  /** Its lines that are neither blank nor comments. */
  public static List<String> lines(Class<?> beside, String name) {
    return text(beside, name)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }

  /** The same for one of this module's own files. */
  public static List<String> lines(String name) {
    return lines(DataFile.class, "/dev/toolgate/policy/" + name);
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
