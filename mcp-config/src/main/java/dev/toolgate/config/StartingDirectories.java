package dev.toolgate.config;

import dev.toolgate.policy.Target;
import dev.toolgate.policy.tool.Profiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Where a server starts a relative path. */
final class StartingDirectories {
  private static final String OWN = System.getProperty("user.dir");

  private StartingDirectories() {}

  /**
   * A server that serves the directories in its arguments tries them in turn. Any other starts at
   * its {@code cwd}, and a local process with none shares the gateway's directory.
   */
  static Target.Directories of(ServerConfig server) {
    String profile = server.profile();
    List<String> served =
        profile != null && Profiles.servesItsArguments(profile)
            ? served(server, profile)
            : List.of();
    if (!served.isEmpty()) {
      return new Target.Directories(served, true);
    }
    if (server.cwd() != null) {
      return Target.Directories.of(server.cwd().toString());
    }
    return server.local()
        ? new Target.Directories(List.of(OWN), false)
        : Target.Directories.UNKNOWN;
  }

  /**
   * Under a ceiling the server may be of any kind, and a file server uses a directory that it
   * serves. These are the ones, besides its own, that its arguments or the workspace name.
   */
  static List<String> under(CeilingConfig ceiling, Path cwd) {
    Set<Path> starts = new LinkedHashSet<>();
    for (String arg : ceiling.serverArgs()) {
      try {
        Path named = cwd.resolve(ceiling.path(arg.replaceFirst("^-[\\w-]+=", ""))).normalize();
        if (Files.isDirectory(named)) {
          starts.add(named);
        }
      } catch (InvalidPathException notAPath) {
        // An argument that is no path names no directory.
      }
    }
    Path workspace = ceiling.workspace();
    if (workspace != null
        && !cwd.startsWith(ceiling.machine().disk().resolve(workspace.toString()))) {
      starts.add(workspace);
    }
    starts.remove(cwd);
    return starts.stream().map(Path::toString).toList();
  }

  private static List<String> served(ServerConfig server, String profile) {
    List<String> args = server.args();
    int first = 0;
    if (server.command() != null && !server.command().contains(profile)) {
      while (first < args.size() && !args.get(first).contains(profile)) {
        first++;
      }
      first++;
    }
    String cwd = server.cwd() == null ? OWN : server.cwd().toString();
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
