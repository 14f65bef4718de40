package dev.toolgate.config;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Where a server starts a relative path. */
public final class StartingDirectories {
  private StartingDirectories() {}

  /**
   * The server's {@code cwd}, or nothing if it has none. But the filesystem server tries the
   * directories in its arguments in turn, and takes the first that leads inside one of them.
   */
  public static List<String> of(ServerConfig server) {
    List<String> served = "filesystem".equals(server.profile()) ? served(server) : List.of();
    return !served.isEmpty() || server.cwd() == null ? served : List.of(server.cwd().toString());
  }

  /**
   * Under a ceiling, whose server may be of any kind: its own directory, and each that its
   * arguments or the workspace name, since a file server uses one that it serves.
   */
  static Set<Path> under(CeilingConfig ceiling, Path cwd) {
    Set<Path> starts = new LinkedHashSet<>(List.of(cwd));
    for (String arg : ceiling.serverArgs()) {
      try {
        Path named = cwd.resolve(ceiling.path(arg.replaceFirst("^-[\\w-]+=", ""))).normalize();
        if (Files.isDirectory(named)) {
          starts.add(named);
        }
      } catch (InvalidPathException notAPath) {
        // So it names no directory.
      }
    }
    Path workspace = ceiling.workspace();
    if (workspace != null
        && !cwd.startsWith(ceiling.machine().disk().resolve(workspace.toString()))) {
      starts.add(workspace);
    }
    return starts;
  }

  private static List<String> served(ServerConfig server) {
    List<String> args = server.args();
    int first = 0;
    if (server.command() != null && !server.command().contains("filesystem")) {
      while (first < args.size() && !args.get(first).contains("filesystem")) {
        first++;
      }
      first++;
    }
    String cwd = server.cwd() == null ? System.getProperty("user.dir") : server.cwd().toString();
    List<String> named =
        args.stream()
            .skip(first)
            .filter(arg -> !arg.startsWith("-"))
            .filter(arg -> isRooted(arg) || (server.local() && !server.device()))
            .map(arg -> isRooted(arg) ? arg : cwd + "/" + arg)
            .toList();
    if (named.size() < 2 || !server.local()) {
      return named;
    }
    // It skips those that are missing. If all seem to be, they are a container's.
    List<String> present =
        named.stream().filter(dir -> dir.startsWith("~") || new File(dir).isDirectory()).toList();
    return present.isEmpty() ? named : present;
  }

  private static boolean isRooted(String path) {
    return path.startsWith("/")
        || path.startsWith("~")
        || path.startsWith("\\")
        || path.startsWith(":", 1);
  }
}
