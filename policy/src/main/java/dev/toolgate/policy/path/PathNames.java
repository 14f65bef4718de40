package dev.toolgate.policy.path;

import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a path as written into absolute, normal forms: {@code /a/b}, {@code C:/a/b}, or one that
 * starts with an unknown mark. Where servers differ in how they read a path, every reading is
 * given.
 */
public final class PathNames {
  private static final Map<String, String> VARIABLES = new HashMap<>();

  static {
    for (String line : DataFile.section("paths.txt", "variables")) {
      String[] entry = line.split(" ", 2);
      VARIABLES.put(Words.lower(entry[0]), entry[1]);
    }
  }

  private final String home;

  public PathNames(String home) {
    this.home = normal(home.replace('\\', '/'), Marks.UNKNOWN);
  }

  public String home() {
    return home;
  }

  /** The directory that a well-known environment variable names. */
  public @Nullable String variable(String name) {
    String value = VARIABLES.get(Words.lower(name));
    return value != null && value.startsWith("~") ? home + value.substring(1) : value;
  }

  /** The likeliest reading. */
  public String absolute(String text, String base) {
    return normal(expand(text), base);
  }

  List<String> readings(String text, String base) {
    String expanded = expand(text);
    String likeliest = normal(expanded, base);
    String trimmed = unquoted(text.strip());
    boolean climbs = text.contains("..");
    if (!climbs && expanded.equals(text) && trimmed.length() == text.length()) {
      return List.of(likeliest);
    }
    Set<String> readings = new LinkedHashSet<>();
    readings.add(likeliest);
    readings.add(absolute(trimmed, base));
    if (FileUrls.is(text)) {
      readings.add(absolute(text.split("[?#]", 2)[0], base));
    }
    if (base.startsWith("/") && (climbs || escapesNothing(text))) {
      // To a POSIX server a backslash, a drive letter or a variable is just part of a name.
      boolean rooted = text.startsWith("/") || (text.startsWith("~") && text.indexOf('\\') < 0);
      String literal =
          text.startsWith("~/") ? home + text.substring(1) : rooted ? text : "./" + text;
      if (!literal.startsWith("~")) {
        readings.add(normal(literal, base));
      }
    }
    int etc = expanded.indexOf("../etc/");
    if (etc >= 0 && Marks.isUnknown(likeliest.charAt(0))) {
      readings.add(normal(expanded.substring(etc + 2), base));
    }
    return List.copyOf(readings);
  }

  private static boolean escapesNothing(String text) {
    return text.indexOf('\\') >= 0 && text.startsWith("/");
  }

  /** The path with its {@code ..} left in, for the disk to resolve as the kernel would. */
  String joined(String text, String base) {
    String path = text.indexOf('\\') >= 0 && base.startsWith("/") ? text : expand(text);
    return isAbsolute(path) ? path : base + '/' + path;
  }

  public static boolean hasDrive(String path) {
    return path.length() >= 2 && path.charAt(1) == ':' && Words.isLetter(path.charAt(0));
  }

  private static boolean isAbsolute(String path) {
    return path.startsWith("/")
        || (hasDrive(path) && (path.length() == 2 || path.charAt(2) == '/'))
        || (!path.isEmpty() && Marks.isUnknown(path.charAt(0)));
  }

  private static String unquoted(String text) {
    int from = text.startsWith("\"") || text.startsWith("'") ? 1 : 0;
    int to = text.length() - (text.endsWith("\"") || text.endsWith("'") ? 1 : 0);
    return from < to ? text.substring(from, to) : text;
  }

  private String expand(String text) {
    String path = (FileUrls.is(text) ? FileUrls.path(text) : text).replace('\\', '/');
    if (path.startsWith("//") || path.startsWith("/?")) {
      return withoutDevicePrefix(path);
    }
    if (path.startsWith("~")) {
      int end = path.indexOf('/');
      end = end < 0 ? path.length() : end;
      String user = path.substring(1, end);
      if (user.isEmpty()) {
        return home + path.substring(1);
      }
      boolean account =
          Words.isLetter(user.charAt(0)) && (end < path.length() || user.indexOf('.') < 0);
      return account ? (user.equals("root") ? "/" : "/home/") + path.substring(1) : path;
    }
    if (path.startsWith("$") || path.startsWith("%")) {
      int end = path.indexOf('/');
      end = end < 0 ? path.length() : end;
      String name = Words.lower(path.substring(1, end)).replace("env:", "");
      String value = variable(name.replace("{", "").replace("}", "").replace("%", ""));
      return value == null ? path : value + path.substring(end);
    }
    return path;
  }

  /** Takes {@code \\?\C:}, {@code \\.\C:} and {@code \\host\C$} to the drive they name. */
  private static String withoutDevicePrefix(String path) {
    List<String> segments = Words.split(Marks.unglob(path), '/');
    int at = 0;
    if (!segments.isEmpty() && List.of("?", ".", "??").contains(segments.get(0))) {
      at = segments.size() > 1 && segments.get(1).equalsIgnoreCase("UNC") ? 2 : 1;
    }
    for (int i = at; i < Math.min(segments.size(), at + 2); i++) {
      String segment = segments.get(i);
      if (i > at && segment.equalsIgnoreCase("ADMIN$")) {
        return "C:/Windows/" + String.join("/", segments.subList(i + 1, segments.size()));
      }
      if (segment.length() == 2
          && Words.isLetter(segment.charAt(0))
          && segment.charAt(1) == (i == at ? ':' : '$')) {
        return segment.charAt(0)
            + ":/"
            + String.join("/", segments.subList(i + 1, segments.size()));
      }
    }
    return at == 0 ? path : '/' + String.join("/", segments.subList(at, segments.size()));
  }

  private static String normal(String path, String base) {
    if (!isAbsolute(path)) {
      boolean driveRelative = hasDrive(path) && hasDrive(base);
      path = base + '/' + (driveRelative ? path.substring(2) : path);
    } else if (hasDrive(base) && path.startsWith("/") && !path.startsWith("//")) {
      path = base.substring(0, 2) + path;
    }
    int root = path.indexOf('/');
    root = root < 0 ? path.length() : root;
    StringBuilder out = new StringBuilder(path.length()).append(path, 0, root);
    if (hasDrive(path)) {
      out.setCharAt(0, Character.toUpperCase(path.charAt(0)));
    }
    for (int from = root + 1; from < path.length(); ) {
      int to = path.indexOf('/', from);
      to = to < 0 ? path.length() : to;
      if (to - from == 2 && path.startsWith("..", from)) {
        climb(out);
      } else if (to - from == 4 && isProcess(out) && path.startsWith("root", from)) {
        out.setLength(0);
      } else if (to - from == 3
          && isProcess(out)
          && path.startsWith("cwd", from)
          && base.startsWith("/")) {
        out.replace(0, out.length(), base.length() == 1 ? "" : base);
      } else if (to - from > 1 || (to > from && path.charAt(from) != '.')) {
        out.append('/').append(path, from, to);
      }
      from = to + 1;
    }
    return out.length() == 0 ? "/" : out.toString();
  }

  private static void climb(StringBuilder path) {
    int slash = path.lastIndexOf("/");
    if (slash >= 0) {
      path.setLength(slash);
    } else if (path.length() > 0 && Marks.isUnknown(path.charAt(0))) {
      path.setLength(1);
    }
  }

  /** Whether the path is a process's directory, whose {@code root} and {@code cwd} are links. */
  private static boolean isProcess(StringBuilder path) {
    return path.length() > 6
        && path.length() < 40
        && path.charAt(1) == 'p'
        && path.indexOf("/proc/") == 0
        && (path.lastIndexOf("/") == 5 || path.indexOf("/task/") > 0);
  }
}
