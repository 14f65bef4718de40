package dev.toolgate.access.account;

import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.People;
import dev.toolgate.access.credential.Accounts;
import dev.toolgate.access.credential.Authenticators;
import dev.toolgate.access.credential.Links;
import dev.toolgate.access.credential.Links.Purpose;
import dev.toolgate.access.credential.PasskeyStore;
import dev.toolgate.access.credential.Passkeys;
import dev.toolgate.access.credential.Throttle;
import dev.toolgate.access.credential.Tickets;
import dev.toolgate.access.credential.UsedProofs;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.UserConfig;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Sealer;
import dev.toolgate.text.Visible;
import java.time.Clock;
import java.util.List;

/**
 * The way back in for whoever can read the configuration and the data. No route leads here. It is
 * put together by hand, because the command that uses it starts nothing of a gateway.
 */
public final class Recovery {
  private final People people;
  private final Links links;
  private final Database database;
  private final Audit audit;
  private final Enrolment enrolment;

  public Recovery(Database database, Sealer sealer, Settings settings, Audit audit, Clock clock) {
    this.database = database;
    this.audit = audit;
    Accounts accounts = new Accounts(database, settings);
    Tickets tickets = new Tickets(sealer, clock);
    UsedProofs usedProofs = new UsedProofs(database, clock);
    PasskeyStore store = new PasskeyStore(database, accounts, clock);
    people = new People(settings);
    links = new Links(database, accounts, settings, clock);
    enrolment =
        new Enrolment(
            links,
            people,
            accounts,
            new Authenticators(accounts, settings, sealer, tickets, usedProofs, clock),
            new Passkeys(store, accounts, tickets, usedProofs, settings),
            store,
            new ConsoleSessions(database, accounts, people, settings, clock),
            new Throttle(database, clock),
            database,
            audit);
  }

  /** For using a link without a gateway. */
  public Enrolment enrolment() {
    return enrolment;
  }

  public Links.Issued link(String user) {
    Actor actor = people.find(user);
    if (actor == null) {
      List<String> owners = people.rights().owners().stream().map(UserConfig::name).toList();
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
