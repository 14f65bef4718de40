package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.text.Words;
import org.jspecify.annotations.Nullable;

/** A row of the protected table. */
enum Protection {
  OWN("is Toolgate's own configuration or data", null),
  CREDENTIALS("holds credentials", Hazard.CREDENTIALS),
  ENVIRONMENT("is an environment file", Hazard.CREDENTIALS),
  BROWSER("is browser data", Hazard.CREDENTIALS),
  REGISTRY("is a registry hive", Hazard.CREDENTIALS),
  SYSTEM("is in a system directory", Hazard.SYSTEM_DIRECTORY),
  KERNEL("is a kernel setting", Hazard.SYSTEM_DIRECTORY),
  RELEASE("describes the system", Hazard.SYSTEM_DIRECTORY),
  DISK("is a raw disk", Hazard.CREDENTIALS),
  STARTUP("is a start-up file", null),
  AGENT_SETTINGS("configures an agent, and can make something run later", null),
  RUNS_LATER("can make something run later", null);

  /** Its section of {@code paths.txt}. */
  final String section = Words.lower(name()).replace('_', '-');

  final String rule = "protected." + section;
  final String description;
  final @Nullable Hazard hazard;

  Protection(String description, @Nullable Hazard hazard) {
    this.description = description;
    this.hazard = hazard;
  }

  /** Whether a person may agree to what the row forbids. */
  boolean onlyAsks() {
    return this == AGENT_SETTINGS || this == RUNS_LATER;
  }

  boolean forbids(Use use) {
    return switch (this) {
      case KERNEL, RELEASE, STARTUP, AGENT_SETTINGS -> use.changes();
      case RUNS_LATER -> use == Use.WRITE;
      case SYSTEM -> use != Use.PROBE && use != Use.RUN;
      case OWN, CREDENTIALS, ENVIRONMENT, BROWSER, REGISTRY, DISK -> use != Use.PROBE;
    };
  }
}
