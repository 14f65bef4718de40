package dev.toolgate.settings;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.Section;
import dev.toolgate.json.Json;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.StoreException;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/** The configuration entries in the database, sealed because they may hold secrets. */
final class StoredEntries {
  private final Sealer sealer;

  StoredEntries(Sealer sealer) {
    this.sealer = sealer;
  }

  /** A number that every change raises. */
  long revision(Handle handle) {
    return handle.select("SELECT revision FROM settings_revision").mapTo(Long.class).one();
  }

  Map<Section, Map<String, ObjectNode>> all(Handle handle) {
    Map<Section, Map<String, ObjectNode>> entries = new EnumMap<>(Section.class);
    for (Section section : Section.values()) {
      entries.put(section, new TreeMap<>());
    }
    return handle
        .select("SELECT section, name, sealed FROM settings")
        .reduceRows(
            entries,
            (all, row) -> {
              Section section = Section.valueOf(row.getColumn("section", String.class));
              String name = row.getColumn("name", String.class);
              String json =
                  sealer.open(purpose(section, name), row.getColumn("sealed", String.class));
              if (json == null) {
                // Leaving it out could widen access, as when it is a group that reserves a server.
                throw new StoreException(
                    "the stored entry " + purpose(section, name) + " has been altered");
              }
              requireNonNull(all.get(section)).put(name, Json.readObject(json));
              return all;
            });
  }

  void put(Handle handle, Section section, String name, ObjectNode entry) {
    delete(handle, section, name);
    handle.execute(
        "INSERT INTO settings (section, name, sealed) VALUES (?, ?, ?)",
        section.name(),
        name,
        sealer.seal(purpose(section, name), Json.text(entry)));
  }

  void delete(Handle handle, Section section, String name) {
    handle.execute("DELETE FROM settings WHERE section = ? AND name = ?", section.name(), name);
    handle.execute("UPDATE settings_revision SET revision = revision + 1");
  }

  private static String purpose(Section section, String name) {
    return section.key() + "." + name;
  }
}
