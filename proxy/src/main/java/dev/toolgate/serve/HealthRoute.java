package dev.toolgate.serve;

import dev.toolgate.api.Bodies;
import dev.toolgate.audit.Audit;
import dev.toolgate.json.Json;
import dev.toolgate.store.Database;
import dev.toolgate.store.StoreException;
import dev.toolgate.upstream.Upstreams;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jdbi.v3.core.JdbiException;

/** {@code /health}: 200 while the gateway takes calls, and otherwise 503 with the reason. */
@Controller("/health")
@ExecuteOn(TaskExecutors.BLOCKING)
final class HealthRoute {
  private final Upstreams upstreams;
  private final Database database;
  private final Audit audit;
  private volatile boolean stopping;

  HealthRoute(Upstreams upstreams, Database database, Audit audit) {
    this.audit = audit;
    this.upstreams = upstreams;
    this.database = database;
  }

  @Get
  HttpResponse<byte[]> health() {
    String status =
        stopping
            ? "stopping"
            : !upstreams.started().toFuture().isDone()
                ? "starting"
                : answers() ? "up" : "no database";
    return Bodies.ok(Json.object().put("status", status)).status(status.equals("up") ? 200 : 503);
  }

  void stopping() {
    stopping = true;
  }

  private boolean answers() {
    try {
      // A balancer sends no calls to a replica that is down, so none would show that it has
      // recovered.
      if (audit.failing()) {
        database.probe();
      }
      return database.read(handle -> handle.select("SELECT 1").mapTo(Integer.class).one()) == 1;
    } catch (JdbiException | StoreException e) {
      return false;
    }
  }
}
