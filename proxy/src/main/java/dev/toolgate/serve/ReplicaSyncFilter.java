package dev.toolgate.serve;

import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import io.micronaut.core.annotation.Order;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.LoggerFactory;

/** Lets the API read what another replica has just stored, ahead of its signal. */
@ServerFilter("/api/v1/**")
@Order(-1)
final class ReplicaSyncFilter {
  private final Database database;
  private final Settings settings;

  ReplicaSyncFilter(Database database, Settings settings) {
    this.database = database;
    this.settings = settings;
  }

  @RequestFilter
  @ExecuteOn(TaskExecutors.BLOCKING)
  void reload() {
    if (database.shared()) {
      try {
        settings.reload();
      } catch (JdbiException e) {
        // A route that needs the database reports that itself.
        LoggerFactory.getLogger(ReplicaSyncFilter.class)
            .debug("The stored settings cannot be read", e);
      }
    }
  }
}
