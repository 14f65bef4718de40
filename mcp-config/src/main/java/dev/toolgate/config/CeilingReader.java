package dev.toolgate.config;

import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.Document;
import dev.toolgate.config.read.Node;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.PolicySpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads a {@code ceiling.toml}. Variables are not expanded: the environment is the caller's. */
final class CeilingReader {
  private CeilingReader() {}

  static CeilingConfig read(Path file, Machine around) {
    Node root = Document.toml(file, Document.text(file));
    requirePrivate(file);
    root.only(
        "workspace",
        "shell",
        "files",
        "deny",
        "gui",
        "guiApps",
        "tunnelTargets",
        "tunnel_targets",
        "commands",
        "profile",
        "tools",
        "runAs");
    Path path = file.toAbsolutePath().normalize();
    List<Path> own = new ArrayList<>(List.of(path));
    around.ownPaths().forEach(each -> own.add(Path.of(each)));
    Machine machine = LocalDisk.machine(around.home(), own);
    Locations locations = new Locations(path.resolve("..").normalize(), around.home());
    PolicySpec spec = FirewallReader.read(root, locations).mode(Mode.AUTO).build();
    return new CeilingConfig(
        path,
        FirewallReader.compile(root, spec, machine),
        machine,
        ServerReader.profile(root),
        ServerReader.tools(root),
        root.get("runAs").optional(Node::text),
        Digest.of(root.json(), ""));
  }

  private static void requirePrivate(Path file) {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return;
    }
    try {
      Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
      if (mode.contains(PosixFilePermission.GROUP_WRITE)
          || mode.contains(PosixFilePermission.OTHERS_WRITE)) {
        throw new ConfigException(
            file + ": is writable by its group or by others; run: chmod go-w " + file);
      }
    } catch (IOException e) {
      throw new ConfigException(file + ": its permissions cannot be read: " + e.getMessage());
    }
  }
}
