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
  STARTUP("is a start-up file", null);

  final String rule = "protected." + Words.lower(name());
  final String description;
  final @Nullable Hazard hazard;

  Protection(String description, @Nullable Hazard hazard) {
    this.description = description;
    this.hazard = hazard;
  }

  boolean forbids(Use use) {
    return switch (this) {
      case KERNEL, STARTUP -> use.changes();
      case SYSTEM -> use != Use.PROBE && use != Use.RUN;
      case OWN, CREDENTIALS, ENVIRONMENT, BROWSER, REGISTRY -> use != Use.PROBE;
    };
  }
}
