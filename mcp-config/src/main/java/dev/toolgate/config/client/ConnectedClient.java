package dev.toolgate.config.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.toolgate.config.client.ClientSetup.HookSetup;
import dev.toolgate.config.client.ClientSetup.McpEntry;
import dev.toolgate.config.client.SettingsJournal.Created;
import dev.toolgate.config.client.SettingsJournal.Made;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.Document;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client of one user, as {@code toolgate connect} sets it up. The hook's script, the tokens and
 * the journal are kept in {@code ~/.toolgate/clients/NAME}.
 */
public final class ConnectedClient {
  static final String DIRECTORY = ".toolgate/clients/";

  private record State(List<SavedConnection> connections, List<Made> made, List<Created> created) {}

  final ClientSetup setup;
  private final String name;
  private final UserHome home;
  private final Path directory;

  private ConnectedClient(String name, ClientSetup setup, UserHome home) {
    this.name = name;
    this.setup = setup;
    this.home = home;
    directory = home.path().resolve(DIRECTORY + name);
  }

  /** Every client that can be connected, whether it is or not. */
  public static List<ConnectedClient> all(UserHome home) {
    return ClientSetup.all(home).entrySet().stream()
        .map(each -> new ConnectedClient(each.getKey(), each.getValue(), home))
        .toList();
  }

  public String name() {
    return name;
  }

  public String title() {
    return setup.title();
  }

  public List<String> notes() {
    return setup.notes();
  }

  public boolean hasHooks() {
    return setup.hooks() != null;
  }

  public boolean hasProjects() {
    return hasHooks() || setup.entry().projectFile() != null;
  }

  public List<SavedConnection> connections() {
    return state().connections;
  }

  /**
   * What connecting would add to each file, with no token. It throws if a file could not take that.
   */
  public Map<String, String> preview(@Nullable String project, String url) {
    State state = state();
    List<ClientSetting> wanted =
        settings(
            with(state, new SavedConnection(project, url, "", false)).stream()
                .map(each -> new SavedConnection(each.project(), each.url(), "TOKEN", false))
                .toList());
    new SettingsJournal(state.made, state.created).want(wanted);
    Map<String, SettingsFile> files = new LinkedHashMap<>();
    wanted.forEach(
        each ->
            each.addTo(
                files.computeIfAbsent(each.file(), file -> new SettingsFile(Path.of(file), null))));
    Map<String, String> texts = new LinkedHashMap<>();
    files.forEach((file, settings) -> texts.put(file, settings.text()));
    return texts;
  }

  /** Returns the client's files that changed. */
  public List<Path> connect(SavedConnection connection) {
    State state = state();
    return write(state, with(state, connection));
  }

  /**
   * Takes out one project's connection, or with null all of them. Returns the files that changed.
   */
  public List<Path> undo(@Nullable String project) {
    State state = state();
    List<SavedConnection> rest =
        state.connections.stream()
            .filter(each -> project != null && !project.equals(each.project()))
            .toList();
    return write(state.connections.isEmpty() && project == null ? withoutJournal() : state, rest);
  }

  /** Whether its settings run the hook, which they may although the journal is lost. */
  public boolean isHooked() {
    return !withoutJournal().made.isEmpty();
  }

  /** The settings for these connections. */
  List<ClientSetting> settings(List<SavedConnection> connections) {
    List<ClientSetting> settings = new ArrayList<>();
    McpEntry entry = setup.entry();
    for (SavedConnection each : hasHooks() ? connections.stream().limit(1).toList() : connections) {
      String file =
          each.project() == null || entry.projectFile() == null
              ? entry.file()
              : Path.of(each.project(), entry.projectFile()).toString();
      // A project's entry holds no token: the script chooses it, as it does for the hooks. The same
      // goes for a token with a dollar or a brace, which a client would read as a variable.

      boolean bridged = each.project() != null || each.token().matches(".*[${].*");
      Map<String, String> values =
          Map.of(
              "url",
              each.url(),
              "token",
              each.token(),
              "project",
              each.prefix(),
              "script",
              script().toString(),
              "launcher",
              home.launcher());
      settings.add(
          new ClientSetting(
              file,
              entry.key(),
              Template.fill(bridged ? entry.bridged() : entry.direct(), values),
              null,
              false));
    }
    if (!connections.isEmpty()) {
      settings.addAll(setup.settings());
      settings.addAll(isManaged() ? List.of() : hooks());
    }
    return settings;
  }

  List<ClientSetting> hooks() {
    HookSetup hooks = setup.hooks();
    return hooks == null ? List.of() : hooks.settings(hooks.file(), script().toString());
  }

  /** Whether the company-wide settings have the hook. A second one would judge each call twice. */
  boolean isManaged() {
    HookSetup hooks = setup.hooks();
    return hooks != null
        && hooks.managedFiles().stream()
            .map(Path::of)
            .anyMatch(
                file ->
                    Files.isReadable(file)
                        && Document.text(file).contains(HookScript.managedPath(name)));
  }

  Path script() {
    return directory.resolve("hook.sh");
  }

  /** The files that the script reads, with their text. */
  Map<Path, String> scriptData(List<SavedConnection> connections) {
    Map<Path, String> files = new LinkedHashMap<>();
    StringBuilder table = new StringBuilder();
    for (SavedConnection each : connections) {
      files.put(
          directory.resolve(each.id() + ".token"), "Authorization: Bearer " + each.token() + "\n");
      table.append(each.id() + " " + each.url() + " " + each.prefix() + "\n");
    }
    files.put(directory.resolve("connections"), table.toString());
    return files;
  }

  private static List<SavedConnection> with(State state, SavedConnection connection) {
    return Stream.concat(
            state.connections.stream().filter(each -> !each.id().equals(connection.id())),
            Stream.of(connection))
        .sorted(
            Comparator.comparing((SavedConnection each) -> -each.prefix().length())
                .thenComparing(SavedConnection::id))
        .toList();
  }

  // The journal is written before the settings and deleted after them, so that a crash can be
  // undone.
  private List<Path> write(State old, List<SavedConnection> connections) {
    SettingsJournal journal = new SettingsJournal(old.made, old.created);
    journal.want(settings(connections));
    Map<Path, String> own = new LinkedHashMap<>();
    if (!connections.isEmpty()) {
      own.put(
          journal(),
          ClientFile.JSON
              .valueToTree(new State(connections, journal.made(), journal.created()))
              .toPrettyString());
      own.putAll(scriptData(connections));
      own.put(script(), HookScript.forUser(name, setup.hooks(), directory, home.launcher()));
    }
    own.forEach(SafeFiles::writePrivate);
    List<Path> changed = journal.save(connections.stream().map(SavedConnection::token).toList());
    Stream.concat(scriptData(old.connections).keySet().stream(), Stream.of(script(), journal()))
        .filter(file -> !own.containsKey(file))
        .forEach(SafeFiles::delete);
    return changed;
  }

  /**
   * What can be told to be Toolgate's from the settings alone. A hook without its script stops
   * every tool.
   */
  private State withoutJournal() {
    List<ClientSetting> hooks = hooks();
    if (hooks.stream().noneMatch(hook -> hook.isIn(SettingsFile.read(Path.of(hook.file()))))) {
      return new State(List.of(), List.of(), List.of());
    }
    List<ClientSetting> all = settings(List.of(new SavedConnection(null, "", "", false)));
    return new State(
        List.of(),
        Stream.concat(all.stream(), hooks.stream())
            .distinct()
            .filter(each -> !each.closesGap())
            .map(each -> new Made(each, null))
            .toList(),
        hooks.stream().map(hook -> new Created(hook.file(), hook.key())).toList());
  }

  private Path journal() {
    return directory.resolve("journal.json");
  }

  private State state() {
    if (!Files.exists(journal())) {
      return new State(List.of(), List.of(), List.of());
    }
    try {
      return ClientFile.JSON.readValue(Document.text(journal()), State.class);
    } catch (JsonProcessingException e) {
      throw new ConfigException(
          journal() + ": is damaged; delete it, and run `toolgate connect " + name + " --undo`");
    }
  }
}
