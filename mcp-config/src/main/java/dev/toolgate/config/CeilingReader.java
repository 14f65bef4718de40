package dev.toolgate.config;

import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.SandboxSpec;
import dev.toolgate.policy.model.ShellAccess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a {@code ceiling.toml}. Variables are not expanded: the environment is the caller's. */
final class CeilingReader {
  private static final int GROUP_WRITE = 0020;
  private static final int OTHERS_WRITE = 0002;
  private static final int STICKY = 01000;

  private CeilingReader() {}

  /** The server's own profile counts where the ceiling names none. */
  static CeilingConfig read(
      Path file, Machine around, @Nullable String profile, List<String> args) {
    ConfigNode root = Document.toml(file, Document.text(file));
    requirePrivate(file);
    // A file that was emptied by accident would otherwise lift every limit that it had.
    if (root.json().isEmpty()) {
      throw new ConfigException(
          file + ": is empty; to keep only the protected paths, write shell = \"full\"");
    }
    root.only(
        "workspace",
        "shell",
        "domains",
        "sandbox",
        "files",
        "deny",
        "gui",
        "guiApps",
        "tunnelTargets",
        "tunnel_targets",
        "commands",
        "rules",
        "profile",
        "tools",
        "runAs");
    Path path = file.toAbsolutePath().normalize();
    List<Path> own = new ArrayList<>(List.of(path));
    around.ownPaths().forEach(each -> own.add(Path.of(each)));
    String home = home(root.get("runAs"), around.home());
    Machine machine = LocalDisk.machine(home, own, around.programDirectories());
    Locations locations = new Locations(path.resolve("..").normalize(), home);
    root.get("sandbox").only("domains");
    ConfigNode domains =
        root.get("domains").present() ? root.get("domains") : root.get("sandbox").get("domains");
    SandboxSpec sandbox =
        new SandboxSpec(false, domains.limit(list -> list.list(ConfigNode::text)), false);
    PolicySpec spec =
        FirewallReader.read(root, locations)
            .sandbox(sandbox)
            .rules(root.get("rules").list(RuleReader::ofCeiling))
            .mode(Mode.AUTO)
            .build();
    if (spec.shell() == ShellAccess.SANDBOXED
        && (spec.files() == null || spec.files().get("*") == FileAccess.RW)) {
      throw root.get("files")
          .error("must list the directories to which shell = \"sandboxed\" confines the server");
    }
    return new CeilingConfig(
        path,
        FirewallReader.compile(root, spec, machine),
        machine,
        ServerReader.profile(root, profile),
        ServerReader.tools(root),
        root.get("runAs").optional(ConfigNode::text),
        args,
        Digest.of(root.json(), ""));
  }

  /**
   * What {@code ~} means to the server. Java cannot look an account up, so the shell is asked. A
   * server whose account does not exist is never started.
   */
  private static String home(ConfigNode runAs, String otherwise) {
    if (!runAs.present() || File.separatorChar != '/') {
      return otherwise;
    }
    if (!runAs.text().matches("[A-Za-z_][\\w.@-]*")) {
      throw runAs.expected("an account's name");
    }
    try (var out =
        new ProcessBuilder("/bin/sh", "-c", "echo ~" + runAs.text()).start().inputReader()) {
      String home = out.readLine();
      if (home == null) {
        throw new IOException("the shell gave no answer");
      }
      return home.startsWith("/") ? home : otherwise;
    } catch (IOException e) {
      throw runAs.error("cannot find the account's home: " + e.getMessage());
    }
  }

  private static int mode(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:mode");
  }

  private static void requirePrivate(Path file) {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return;
    }
    try {
      Path directory = file.toRealPath().resolve("..").normalize();
      if ((mode(directory) & (OTHERS_WRITE | STICKY)) == OTHERS_WRITE) {
        throw new ConfigException(file + ": anyone could replace it; run: chmod o-w " + directory);
      }
      if ((mode(file) & (GROUP_WRITE | OTHERS_WRITE)) != 0) {
        throw new ConfigException(
            file + ": is writable by its group or by others; run: chmod go-w " + file);
      }
    } catch (IOException e) {
      throw new ConfigException(file + ": its permissions cannot be read: " + e.getMessage());
    }
  }
}
