package dev.toolgate.access.admin;

import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import java.util.Locale;

/** Where an entry is defined. */
public enum EntrySource {
  API,
  FILE,
  BUILT_IN;

  static EntrySource of(Config config, Section section, String name) {
    if (section == Section.POLICIES && config.builtIn(name)) {
      return BUILT_IN;
    }
    return config.inFile(section, name) ? FILE : API;
  }

  public boolean editable() {
    return this == API;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
