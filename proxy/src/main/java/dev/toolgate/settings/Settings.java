package dev.toolgate.settings;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.json.Json;
import dev.toolgate.store.Database;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.Signals;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The configuration in force: the file, the command line's server, and what the API has stored. */
@Singleton
public final class Settings {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);
  private static final String TOPIC = "settings";

  private final Database database;
  private final Sealer sealer;
  private final Signals signals;
  private final StoredEntries entries;
  private final Map<String, ObjectNode> launched;
  private final List<Consumer<Config>> listeners = new CopyOnWriteArrayList<>();

  /** While a thread edits: the stored entries as they were when its changes were last taken. */
  @SuppressWarnings("ThreadLocalUsage") // Each gateway in a process has its own.
  private final ThreadLocal<@Nullable Map<Section, Map<String, ObjectNode>>> unrecorded =
      new ThreadLocal<>();

  private volatile Config current;
  private volatile Config file;
  private Map<Section, Map<String, ObjectNode>> stored = Map.of();
  private long revision = -1;

  public Settings(StartOptions options, Database database, Sealer sealer, Signals signals) {
    this.database = database;
    this.sealer = sealer;
    this.signals = signals;
    entries = new StoredEntries(sealer);
    launched = options.servers();
    file = options.config();
    current = file;
    signals.subscribe(TOPIC, unused -> reload());
    current.warnings().forEach(LOG::warn);
    reload();
  }

  /** A file's configuration with what the API has stored, read once. Blocks. */
  public static Config stored(Config file, Database database, Sealer sealer) {
    return file.with(database.read(new StoredEntries(sealer)::all));
  }

  public Config current() {
    return current;
  }

  /** An entry's HTTP entity tag. It changes with the entry's secrets too, so it is keyed. */
  public String etag(Config config, Section section, String name) {
    String content = config.entry(section, name) + "\n" + config.typed(section, name);
    return '"' + sealer.digest("etag " + section.key() + "." + name, content) + '"';
  }

  /** Calls the listener after each change, one change at a time, and never on an event loop. */
  public void listen(Consumer<Config> listener) {
    listeners.add(listener);
  }

  /** Runs one transaction over the stored entries. Its changes are in force when this returns. */
  public <T extends @Nullable Object> T edit(Function<Edit, T> work) {
    return database.write(
        handle -> {
          Edit edit = new Edit(handle);
          // An edit inside another is part of it.
          boolean outermost = unrecorded.get() == null;
          if (outermost) {
            unrecorded.set(entries.all(handle));
          }
          T result;
          try {
            result = work.apply(edit);
          } finally {
            if (outermost) {
              unrecorded.remove();
            }
          }
          if (edit.changed) {
            signals.publish(TOPIC, "");
          }
          return result;
        });
  }

  /** As {@link #edit}, for work with no result. */
  public void update(Consumer<Edit> work) {
    edit(
        edit -> {
          work.accept(edit);
          return true;
        });
  }

  /** What this thread's edit has changed since this was last called, with secrets masked. */
  public ArrayNode takeChanges(Handle handle) {
    Map<Section, Map<String, ObjectNode>> before = unrecorded.get();
    if (before == null) {
      return Json.array();
    }
    Map<Section, Map<String, ObjectNode>> after = entries.all(handle);
    unrecorded.set(after);
    return EntryChanges.between(before, after, this::merged);
  }

  /** Takes up what any process has stored since the last look. Blocks. */
  public Config reload() {
    long latest = database.read(entries::revision);
    if (latest > revision()) {
      // Read after the revision, so these are at least as new as it says.
      apply(latest, database.read(entries::all));
    }
    return current;
  }

  /**
   * Takes up an edited file, also while the database is down, unless another edit has replaced the
   * old text first.
   */
  synchronized void replaceFile(String oldText, Config edited) {
    if (file.fileText().equals(oldText)) {
      file = edited;
      publish();
    }
  }

  private synchronized long revision() {
    return revision;
  }

  private synchronized void apply(long latest, Map<Section, Map<String, ObjectNode>> all) {
    if (latest > revision) {
      revision = latest;
      stored = all;
      publish();
    }
  }

  private void publish() {
    Config next = merged(stored);
    next.warnings().stream()
        .filter(warning -> !current.warnings().contains(warning))
        .forEach(LOG::warn);
    current = next;
    for (Consumer<Config> listener : listeners) {
      try {
        listener.accept(next);
      } catch (RuntimeException e) {
        LOG.warn("Part of a change to the configuration was not taken up: {}", Threads.reason(e));
      }
    }
  }

  private Config merged(Map<Section, Map<String, ObjectNode>> all) {
    Map<Section, Map<String, ObjectNode>> merged = new HashMap<>(all);
    Map<String, ObjectNode> servers = new TreeMap<>(all.getOrDefault(Section.SERVERS, Map.of()));
    servers.putAll(launched);
    merged.put(Section.SERVERS, servers);
    return file.with(merged);
  }

  /** The stored entries inside a transaction, which no other writer can change meanwhile. */
  public final class Edit {
    private final Handle handle;
    private boolean changed;

    private Edit(Handle handle) {
      this.handle = handle;
    }

    public Handle handle() {
      return handle;
    }

    /** The configuration with this transaction's changes so far. */
    public Config config() {
      return merged(entries.all(handle));
    }

    /** A section's stored entries, also those that the configuration leaves out as invalid. */
    public Map<String, ObjectNode> stored(Section section) {
      return requireNonNull(entries.all(handle).get(section));
    }

    /** The entry's tag so far in this transaction; null if there is no such entry. */
    public @Nullable String etag(Section section, String name) {
      Config config = config();
      return config.entry(section, name) == null ? null : Settings.this.etag(config, section, name);
    }

    public void put(Section section, String name, ObjectNode entry) {
      change(section, name);
      entries.put(handle, section, name, entry);
    }

    public void delete(Section section, String name) {
      change(section, name);
      entries.delete(handle, section, name);
    }

    private void change(Section section, String name) {
      if (section == Section.SERVERS && launched.containsKey(name)) {
        throw new ConfigException(
            "the server " + name + " was given on the command line; restart to change it");
      }
      changed = true;
    }
  }
}
