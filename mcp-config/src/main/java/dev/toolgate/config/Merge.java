package dev.toolgate.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The file's entries together with the stored ones.
 *
 * @param stored those that the file does not override, whether they are in force or not
 */
record Merge(Entries entries, Map<Section, Map<String, ObjectNode>> stored, List<String> problems) {

  static Merge of(ConfigFile file, Map<Section, Map<String, ObjectNode>> stored) {
    Merge merge =
        new Merge(file.entries.tokensOnly(), new EnumMap<>(Section.class), new ArrayList<>());
    for (Section section : Entries.ORDER) {
      Map<String, ConfigEntry> fixed = file.entries.in(section);
      Map<String, ObjectNode> kept = new TreeMap<>(stored.getOrDefault(section, Map.of()));
      kept.keySet().removeAll(fixed.keySet());
      merge.stored.put(section, Collections.unmodifiableMap(kept));
      fixed.values().forEach(entry -> merge.add(() -> entry));
      kept.forEach((name, json) -> merge.add(() -> file.stored(section, name, settings(json))));
      file.forgetOthers(section, kept.keySet());
    }
    merge.entries.all().forEach(merge::warn);
    return merge;
  }

  private static ObjectNode settings(ObjectNode stored) {
    return stored.has(Config.TYPED) ? stored.deepCopy().without(Config.TYPED) : stored;
  }

  private void warn(ConfigEntry entry) {
    entries.checkMentions(entry, Entries.ALL, dangling -> problems.add(dangling.getMessage()));
    if (entry.section() == Section.USERS && entries.hasNamesake(Section.USERS, entry.name())) {
      problems.add(
          entry.node().place()
              + ": a group has the same name, which in offeredTo means the group; rename one");
    }
  }

  private void add(Supplier<ConfigEntry> candidate) {
    try {
      ConfigEntry entry = candidate.get();
      entries.checkNeeds(entry, true);
      entries.add(entry);
    } catch (ConfigException e) {
      problems.add(e.getMessage() + " (the entry is left out)");
    }
  }
}
