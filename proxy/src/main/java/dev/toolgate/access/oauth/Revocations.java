package dev.toolgate.access.oauth;

import dev.toolgate.access.Rights;
import dev.toolgate.access.credential.Grants;
import dev.toolgate.access.credential.Grants.Grant;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.Section;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import io.micronaut.context.annotation.Context;
import java.time.Duration;
import java.util.Set;

/** Ends a grant together with its connection and all its tokens. */
@Context
final class Revocations {
  private final Settings settings;
  private final Database database;
  private final Grants grants;
  private final Audit audit;

  Revocations(
      Settings settings, Database database, Grants grants, Audit audit, Scheduler scheduler) {
    this.settings = settings;
    this.database = database;
    this.grants = grants;
    this.audit = audit;
    scheduler.every(Duration.ofMinutes(10), "remove expired OAuth grants", this::endExpired);
  }

  /**
   * RFC 7009: either kind of token ends the grant, and one that is not the client's is no error.
   */
  void revoke(String client, String token) {
    Grant grant = token.contains(".") ? grants.byRefreshToken(token) : grants.byAccessToken(token);
    if (grant != null && grant.clientId().equals(client)) {
      end(grant, "its client signed out");
    }
  }

  void endExpired() {
    database.update(handle -> grants.expired().forEach(grant -> end(grant, "it went unused")));
  }

  void end(Grant grant, String why) {
    Actor user = new Actor(grant.user(), Rights.MEMBER, Set.of());
    settings.update(
        edit -> {
          grants.delete(grant.id());
          edit.stored(Section.CONNECTIONS)
              .forEach(
                  (name, entry) -> {
                    if (entry.path("id").asText().equals(grant.id())) {
                      edit.delete(Section.CONNECTIONS, name);
                      audit
                          .adminChange(user, "the connection " + name + " ended, because " + why)
                          .accept(edit.handle());
                    }
                  });
        });
  }
}
