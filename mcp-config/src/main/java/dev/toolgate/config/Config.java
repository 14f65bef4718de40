package dev.toolgate.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ConfigEntry.Origin;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.policy.model.GuardianConfig;
import dev.toolgate.policy.model.Machine;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The whole configuration at one moment: the file's, and what was stored through the API. */
public final class Config {

  /** The key under which a stored entry keeps its {@link #typed} text, which has no effect. */
  public static final String TYPED = "#";

  private final ConfigFile file;
  private final Entries entries;
  private final Map<Section, Map<String, ObjectNode>> stored;
  private final List<String> warnings;
  private final Set<String> secrets;
  private final Map<String, ServerConfig> servers;
  private final Map<String, PolicyConfig> policies;
  private final Map<String, ConnectionConfig> connections;
  private final Map<String, UserConfig> users;
  private final Map<String, GroupConfig> groups;
  private final Map<String, Set<Permission>> roles;
  private final Map<String, HookConfig> hooks;

  Config(ConfigFile file) {
    this(file, new Merge(file.entries, Map.of(), List.of()));
  }

  private Config(ConfigFile file, Merge merge) {
    this.file = file;
    entries = merge.entries();
    stored = merge.stored();
    List<String> problems = new ArrayList<>(merge.problems());
    Set<String> found = new HashSet<>(file.secrets);
    for (ConfigEntry entry : entries.all()) {
      found.addAll(entry.node().secrets());
      if (entry.value() instanceof PolicyConfig policy) {
        policy
            .policy()
            .warnings()
            .forEach(text -> problems.add(entry.node().place() + ": " + text));
      }
    }
    found.removeIf(secret -> secret.length() < Masking.DISTINCTIVE);
    secrets = Set.copyOf(found);
    SsoConfig sso = file.sso;
    if (sso != null) {
      sso.groups().values().stream()
          .distinct()
          .filter(name -> !entries.in(Section.GROUPS).containsKey(name))
          .forEach(
              name -> problems.add(file.path + ": sso.groups: no group is named " + name + " yet"));
    }
    warnings = List.copyOf(problems);
    servers = entries.values(Section.SERVERS);
    policies = entries.values(Section.POLICIES);
    connections = entries.values(Section.CONNECTIONS);
    users = entries.values(Section.USERS);
    Map<String, GroupConfig> written = entries.values(Section.GROUPS);
    groups = sso == null ? written : SsoReader.filled(written, sso, users);
    roles = entries.values(Section.ROLES);
    hooks = entries.values(Section.HOOKS);
  }

  /**
   * The file's entries and these, which replace any stored before. The file wins, and an entry that
   * cannot work is left out with a warning. An unchanged entry is not read or compiled again.
   */
  public Config with(Map<Section, Map<String, ObjectNode>> stored) {
    return new Config(file, Merge.of(file, stored));
  }

  /** The configuration as it would be with one more entry stored, or one replaced. */
  public Config with(Section section, String name, ObjectNode json) {
    validate(section, name, json);
    Map<Section, Map<String, ObjectNode>> all = new HashMap<>(stored);
    Map<String, ObjectNode> changed = new TreeMap<>(all.getOrDefault(section, Map.of()));
    changed.put(name, json);
    all.put(section, changed);
    return with(all);
  }

  /** Throws a {@link ConfigException} unless the API may store this entry. */
  public void validate(Section section, String name, ObjectNode json) {
    ConfigEntry entry = file.reader.stored(section, name, json);
    if (file.entries.in(section).containsKey(name)) {
      throw entry.node().error("is built in or defined in the file; choose another name");
    }
    if (json.toString().contains(Masking.MASK)) {
      throw entry.node().error("holds " + Masking.MASK + " in a secret's place; give the secret");
    }
    // A pair that is there already can still be edited, as to disable the user.
    if (!entries.in(section).containsKey(name) && entries.hasNamesake(section, name)) {
      throw entry.node().error("a user and a group cannot share a name; choose another");
    }
    entries.checkNeeds(entry, true);
    entries.requireMentions(entry, Entries.ALL);
  }

  /**
   * The entry with the stored secret in place of each untouched mask. Throws a {@link
   * ConfigException} for any other mask, and if the address or command has changed.
   */
  public ObjectNode unmasked(Section section, String name, ObjectNode json) {
    ConfigEntry old = entries.in(section).get(name);
    return KeptSecrets.restore(
        ConfigNode.of(json, section.key() + "." + name),
        old == null ? json.objectNode() : old.raw(),
        entry -> Masking.hide(entry, file.reader.stored(section, name, entry).node().secrets()));
  }

  /** Whether an entry is read-only to the API: it is in the file, or a built-in policy. */
  public boolean inFile(Section section, String name) {
    return file.entries.in(section).containsKey(name);
  }

  /** The users whom the file's connections name, also those who do not exist yet. */
  public List<String> usersOfFileConnections() {
    return file.entries.<ConnectionConfig>values(Section.CONNECTIONS).values().stream()
        .map(ConnectionConfig::user)
        .toList();
  }

  /** Whether a policy is one that Toolgate ships, and that the file does not redefine. */
  public boolean builtIn(String policy) {
    ConfigEntry entry = entries.in(Section.POLICIES).get(policy);
    return entry != null && entry.origin() == Origin.BUILT_IN;
  }

  /** A copy of an entry as written, with its secrets. A role is {@code {"permissions": [...]}}. */
  public @Nullable ObjectNode entry(Section section, String name) {
    ConfigEntry entry = entries.in(section).get(name);
    if (entry != null) {
      return entry.raw();
    }
    ObjectNode leftOut = stored.getOrDefault(section, Map.of()).get(name);
    return leftOut == null ? null : leftOut.deepCopy();
  }

  /** The same with its secrets masked; null for an entry that was left out. */
  public @Nullable ObjectNode publicEntry(Section section, String name) {
    ConfigEntry entry = entries.in(section).get(name);
    if (entry == null) {
      return null;
    }
    Set<String> hidden = new HashSet<>(entry.node().secrets());
    if (entry.origin() == Origin.FILE) {
      file.secrets.stream().filter(secrets::contains).forEach(hidden::add);
    }
    return Masking.hide(entry.raw(), hidden);
  }

  /** The YAML, comments and all, in which a stored entry was last typed; empty if it never was. */
  public String typed(Section section, String name) {
    ObjectNode entry = stored.getOrDefault(section, Map.of()).get(name);
    return entry == null ? "" : entry.path(TYPED).asText();
  }

  /** Every configured secret that is long enough to be looked for in other text. */
  public Set<String> secrets() {
    return secrets;
  }

  public List<String> warnings() {
    return warnings;
  }

  public Path file() {
    return file.path;
  }

  /** What the file held when it was read, secrets included. */
  public String fileText() {
    return file.text;
  }

  public Machine machine() {
    return file.reader.machine();
  }

  public String host() {
    return file.globals.host();
  }

  public int port() {
    return file.globals.port();
  }

  public URI publicUrl() {
    return file.globals.publicUrl();
  }

  public Path dataDir() {
    return file.globals.dataDir();
  }

  public @Nullable String database() {
    return file.globals.database();
  }

  public @Nullable String secretKey() {
    return file.globals.secretKey();
  }

  public ToolNames toolNames() {
    return file.globals.toolNames();
  }

  public GuardianConfig guardian() {
    return file.globals.guardian();
  }

  public AuditConfig audit() {
    return file.globals.audit();
  }

  public @Nullable SsoConfig sso() {
    return file.sso;
  }

  public @Nullable TlsConfig tls() {
    return file.globals.tls();
  }

  public boolean jsonLogs() {
    return file.globals.jsonLogs();
  }

  public @Nullable URI tracesEndpoint() {
    return file.globals.tracesEndpoint();
  }

  /** The apps' schemes that OAuth clients may redirect to, beside the usual ones. */
  public Set<String> redirectSchemes() {
    return file.globals.redirectSchemes();
  }

  public List<String> trustedProxies() {
    return file.globals.trustedProxies();
  }

  public Map<String, ServerConfig> servers() {
    return servers;
  }

  public Map<String, PolicyConfig> policies() {
    return policies;
  }

  public Map<String, ConnectionConfig> connections() {
    return connections;
  }

  public Map<String, UserConfig> users() {
    return users;
  }

  public Map<String, GroupConfig> groups() {
    return groups;
  }

  public Map<String, Set<Permission>> roles() {
    return roles;
  }

  public Map<String, HookConfig> hooks() {
    return hooks;
  }
}
