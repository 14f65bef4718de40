package dev.toolgate.access.account;

import dev.toolgate.access.People;
import dev.toolgate.access.credential.Links;
import dev.toolgate.access.credential.Links.Purpose;
import dev.toolgate.api.Actor;
import dev.toolgate.api.Problem;
import dev.toolgate.audit.Audit;
import dev.toolgate.store.Database;
import dev.toolgate.wire.Visible;
import jakarta.inject.Singleton;
import java.util.List;

/** The way back in for whoever can read the configuration and the data. No route leads here. */
@Singleton
public final class Recovery {
  private final People people;
  private final Links links;
  private final Database database;
  private final Audit audit;

  Recovery(People people, Links links, Database database, Audit audit) {
    this.people = people;
    this.links = links;
    this.database = database;
    this.audit = audit;
  }

  public Links.Issued link(String user) {
    Actor actor = people.find(user);
    if (actor == null) {
      List<String> owners = people.all().stream().filter(Actor::isOwner).map(Actor::name).toList();
      throw Problem.notFound(
          "No enabled user is named %s. %s"
              .formatted(
                  Visible.shortened(user, 60),
                  owners.isEmpty()
                      ? "There is no owner either: add one under users in the configuration."
                      : "The owners are: " + String.join(", ", owners) + "."));
    }
    return database.write(
        handle -> {
          audit.adminChange(actor, "made a recovery link from the command line").accept(handle);
          return links.issue(user, Purpose.RECOVERY);
        });
  }
}
