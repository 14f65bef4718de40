package dev.toolgate.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ConfigEntry.Origin;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import dev.toolgate.policy.model.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A configuration file that has been read and found valid. */
public final class ConfigFile {
  final Path path;
  final String text;
  final Globals globals;
  final @Nullable SsoConfig sso;
  final EntryReader reader;
  final Entries entries = new Entries();
  final Set<String> secrets;
  private final Map<Section, Map<String, ConfigEntry>> stored = new ConcurrentHashMap<>();

  /** Reads a YAML or JSON file, or throws a {@link ConfigException}. */
  public static Config load(Path file, Map<String, String> environment) {
    return parse(Document.text(file), file, environment);
  }

  /** The same for text that stands for {@code file}, which need not exist. */
  public static Config parse(String text, Path file, Map<String, String> environment) {
    ConfigNode root = Document.yaml(file, text, environment);
    return new Config(new ConfigFile(file, text, root, environment, /* own= */ true));
  }

  /**
   * Loads a draft that no gateway runs with, so that its file is not protected as Toolgate's own.
   */
  public static Config loadCandidate(Path file, Map<String, String> environment) {
    String text = Document.text(file);
    return new Config(
        new ConfigFile(
            file, text, Document.yaml(file, text, environment), environment, /* own= */ false));
  }

  ConfigFile(
      Path file, String text, ConfigNode root, Map<String, String> environment, boolean own) {
    Locations locations = Locations.of(file, environment);
    root.only(
        "listen",
        "publicUrl",
        "dataDir",
        "database",
        "secretKey",
        "toolNames",
        "mcpServers",
        "roles",
        "users",
        "groups",
        "connections",
        "policies",
        "guardian",
        "hooks",
        "audit",
        "tls",
        "logs",
        "traces",
        "trustedProxies",
        "redirectSchemes",
        "sso",
        "$schema");
    path = file.toAbsolutePath().normalize();
    this.text = text;
    globals = Globals.read(root, locations);
    sso =
        root.get("sso")
            .optional(
                node ->
                    SsoReader.read(
                        node,
                        root.get("roles").entries().keySet(),
                        root.get("groups").entries().keySet()));
    secrets = root.secrets();
    reader = new EntryReader(locations, machine(root, locations, environment, own));
    for (String name : PolicyReader.BUILT_IN) {
      ConfigNode entry = ConfigNode.of(PolicyReader.builtIn(name), name);
      entries.add(reader.read(Section.POLICIES, name, entry, Origin.BUILT_IN));
    }
    // A file that lists no users, servers or groups leaves them to the console, and may name those.
    Set<Section> listed = EnumSet.noneOf(Section.class);
    for (Section section : Entries.ORDER) {
      for (var written : root.get(section.key()).entries().entrySet()) {
        listed.add(section);
        ConfigEntry entry = reader.read(section, written.getKey(), written.getValue(), Origin.FILE);
        entries.checkNeeds(entry, listed.contains(Section.USERS));
        // A chat's people are often made in the console, and an unknown one is only a stranger.
        if (section != Section.HOOKS) {
          entries.requireMentions(entry, listed);
        }
        entries.add(entry);
      }
    }
  }

  /** Reads a stored entry, unless it is as it was the last time. */
  ConfigEntry stored(Section section, String name, ObjectNode json) {
    ConfigEntry entry = storedIn(section).get(name);
    if (entry == null || !entry.node().json().toString().equals(json.toString())) {
      entry = reader.stored(section, name, json);
      storedIn(section).put(name, entry);
    }
    return entry;
  }

  void forgetOthers(Section section, Set<String> names) {
    storedIn(section).keySet().retainAll(names);
  }

  private Map<String, ConfigEntry> storedIn(Section section) {
    return stored.computeIfAbsent(section, any -> new ConcurrentHashMap<>());
  }

  private Machine machine(
      ConfigNode root, Locations locations, Map<String, String> environment, boolean ownFile) {
    List<Path> own =
        new ArrayList<>(ownFile ? List.of(path, globals.dataDir()) : List.of(globals.dataDir()));
    if (globals.tls() != null) {
      own.add(globals.tls().key());
    }
    for (ConfigNode server : root.get(Section.SERVERS.key()).entries().values()) {
      server.get("ceiling").optional(ceiling -> own.add(locations.local(ceiling)));
    }
    return LocalDisk.machine(locations.home(), own, LocalDisk.programDirectories(environment));
  }
}
