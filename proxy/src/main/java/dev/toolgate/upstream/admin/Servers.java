package dev.toolgate.upstream.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.People;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.access.admin.Registry;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.Config;
import dev.toolgate.config.Permission;
import dev.toolgate.config.Section;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.catalog.Pins;
import dev.toolgate.upstream.credential.UserSecrets;
import dev.toolgate.upstream.oauth.ServerGrants;
import dev.toolgate.upstream.oauth.SignIns;
import dev.toolgate.upstream.supervision.Health;
import dev.toolgate.upstream.supervision.InstanceView;
import dev.toolgate.upstream.supervision.SupervisedUpstreams;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What people may see of servers and do to them. Methods block, and refuse with a {@link Problem}.
 */
@Singleton
public final class Servers implements Registry<ServerView> {
  private final Settings settings;
  private final SupervisedUpstreams supervised;
  private final People people;
  private final Pins pins;
  private final ServerGrants grants;
  private final SignIns signIns;
  private final UserSecrets secrets;
  private final OwnCredentials credentials;
  private final Database database;
  private final Audit audit;

  Servers(
      Settings settings,
      SupervisedUpstreams supervised,
      People people,
      Pins pins,
      ServerGrants grants,
      SignIns signIns,
      UserSecrets secrets,
      OwnCredentials credentials,
      Database database,
      Audit audit) {
    this.settings = settings;
    this.supervised = supervised;
    this.people = people;
    this.pins = pins;
    this.grants = grants;
    this.signIns = signIns;
    this.secrets = secrets;
    this.credentials = credentials;
    this.database = database;
    this.audit = audit;
  }

  @Override
  public Section section() {
    return Section.SERVERS;
  }

  /** All servers for those who manage them, and for others the ones that they reach. */
  @Override
  public List<ServerView> list(Actor actor) {
    Config config = settings.current();

    return config.servers().values().stream()
        .filter(server -> sees(actor, server.name()))
        .map(server -> view(actor, config, server))
        .toList();
  }

  @Override
  public ServerView get(Actor actor, String name) {
    Config config = settings.current();
    return view(actor, config, find(actor, config, name));
  }

  /** The definitions that wait to be accepted. Empty unless the actor manages servers. */
  public List<ServerView.Change> changes(Actor actor, String name) {
    return !actor.can(Permission.SERVERS_MANAGE)
        ? List.of()
        : pins.changes(name).stream()
            .map(
                change ->
                    new ServerView.Change(
                        change.tool(),
                        change.digest(),
                        Difference.between(change.pinned(), change.offered())))
            .toList();
  }

  /** Registers a server or replaces its entry, in which an untouched mask keeps its secret. */
  @Override
  public ServerView put(Actor actor, String name, ObjectNode given, Precondition expected) {
    actor.require(Permission.SERVERS_MANAGE);
    guardCommand(actor, given);
    settings.update(
        edit -> {
          expected.check(edit, Section.SERVERS, name);
          ObjectNode earlier = changeable(actor, edit, name);
          Config config = edit.config();
          ObjectNode entry = config.unmasked(Section.SERVERS, name, given);
          config.validate(Section.SERVERS, name, entry);
          edit.put(Section.SERVERS, name, entry);
          audit
              .adminChange(actor, (earlier == null ? "registered" : "changed") + " server " + name)
              .accept(edit.handle());
        });
    return get(actor, name);
  }

  /** Removes a server with its pins, its sign-ins and its users' secrets. */
  @Override
  public void delete(Actor actor, String name, Precondition expected) {
    actor.require(Permission.SERVERS_MANAGE);
    settings.update(
        edit -> {
          expected.check(edit, Section.SERVERS, name);
          if (changeable(actor, edit, name) == null) {
            throw unknown(name);
          }
          edit.delete(Section.SERVERS, name);
          pins.forget(edit.handle(), name);
          grants.forget(edit.handle(), name);
          secrets.forget(edit.handle(), name);
          audit.adminChange(actor, "removed server " + name).accept(edit.handle());
        });
  }

  /**
   * Accepts changed definitions, and returns the tools' names.
   *
   * @param seen the digest that the actor was shown, by tool; null for whatever has changed
   */
  public List<String> acceptTools(Actor actor, String name, @Nullable Map<String, String> seen) {
    actor.require(Permission.SERVERS_MANAGE);
    find(actor, settings.current(), name);
    return database.write(
        handle -> {
          List<Pins.Change> changes =
              pins.changes(name).stream()
                  .filter(change -> seen == null || change.digest().equals(seen.get(change.tool())))
                  .toList();
          if (seen != null && changes.size() < seen.size()) {
            throw Problem.conflict(
                "The tools of "
                    + name
                    + " are no longer as they were shown. Look at the difference again.");
          }
          List<String> accepted = changes.stream().map(Pins.Change::tool).toList();
          if (!accepted.isEmpty()) {
            pins.accept(handle, name, changes);
            audit
                .adminChange(
                    actor,
                    "accepted the changed tools "
                        + String.join(", ", accepted)
                        + " of server "
                        + name)
                .accept(handle);
          }
          return accepted;
        });
  }

  /** Begins an OAuth sign-in, and returns the address to open in the actor's browser. */
  public URI signIn(Actor actor, String name) {
    ServerConfig server = find(actor, settings.current(), name);
    requireMaySignIn(actor, server);
    return signIns.begin(actor, server, supervised.challenge(server, actor.name()));
  }

  /** Deletes the actor's own sign-in to a server. */
  public void signOut(Actor actor, String name) {
    database.update(
        handle -> {
          if (!grants.signOut(handle, name, actor.name())) {
            throw Problem.notFound(
                "You have not signed in to such a server with your own account.");
          }
          audit.adminChange(actor, "signed out of server " + name).accept(handle);
        });
  }

  /** Returns the name of the server that is now signed in to. */
  String finishSignIn(Actor actor, Function<String, @Nullable String> query) {
    return signIns.finish(actor, query, server -> requireMaySignIn(actor, server));
  }

  private void requireMaySignIn(Actor actor, ServerConfig server) {
    if (!server.template().signInPerUser()) {
      actor.require(Permission.SERVERS_MANAGE);
    } else if (!people.reaches(actor.name(), server.name())) {
      throw Problem.forbidden(
          "Each user signs in to this server for themselves, and you do not reach it.");
    }
  }

  /** Returns the stored entry, if there is one. */
  private @Nullable ObjectNode changeable(Actor actor, Settings.Edit edit, String name) {
    ObjectNode stored = edit.stored(Section.SERVERS).get(name);
    Config config = edit.config();
    if (config.inFile(Section.SERVERS, name)
        || (stored == null && config.servers().containsKey(name))) {
      throw Problem.conflict(
          "The server "
              + name
              + " is defined in the configuration file or on the command line. Change it there.");
    }
    if (stored != null) {
      guardCommand(actor, stored);
    }
    return stored;
  }

  private static void guardCommand(Actor actor, ObjectNode entry) {
    if (entry.has("command") && !actor.isAdmin()) {
      throw Problem.forbidden(
          "A server with a command runs on the gateway's machine, so only an owner or admin may register or change one.");
    }
  }

  private boolean sees(Actor actor, String server) {
    return actor.can(Permission.SERVERS_MANAGE) || people.reaches(actor.name(), server);
  }

  private ServerConfig find(Actor actor, Config config, String name) {
    ServerConfig server = config.servers().get(name);
    if (server == null || !sees(actor, name)) {
      throw unknown(name);
    }
    return server;
  }

  static Problem unknown(String name) {
    return Problem.notFound("There is no server named " + Visible.shortened(name, 80) + ".");
  }

  private ServerView view(Actor actor, Config config, ServerConfig server) {
    String name = server.name();
    Health health = supervised.health(server);
    String etag = settings.etag(config, Section.SERVERS, name);
    boolean inFile = config.inFile(Section.SERVERS, name);
    List<Tool> own = List.copyOf(supervised.catalog().toolsOf(name).values());
    List<OwnCredential> needed = credentials.of(actor, server);
    List<InstanceView> instances = supervised.instances(name);
    int most = server.template().maxInstances();
    if (actor.can(Permission.SERVERS_MANAGE)) {
      return new ServerView(
          name,
          etag,
          health,
          inFile,
          config.publicEntry(Section.SERVERS, name),
          own,
          needed,
          instances,
          most);
    }
    // A template's error is that of one instance, which may be someone else's.
    Health shown =
        server.template().onDemand()
            ? new Health(health.status(), null, "", health.signInNeeded(), health.revision())
            : health.withoutOutput();
    return new ServerView(
        name,
        etag,
        shown,
        inFile,
        null,
        own,
        needed,
        instances.stream()
            .filter(each -> actor.name().equals(each.user()))
            .map(InstanceView::withoutOutput)
            .toList(),
        most);
  }
}
