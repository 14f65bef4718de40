package dev.toolgate.upstream.admin;

import dev.toolgate.access.People;
import dev.toolgate.access.Rights;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.Config;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.ServerTemplate;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.upstream.credential.UserSecrets;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What users may do with their own credentials for servers. Methods block, and refuse with a {@link
 * Problem}.
 */
@Singleton
public final class OwnCredentials {
  /** A shorter value cannot be told from ordinary text, and so cannot be masked. */
  private static final int SHORTEST = 6;

  private static final int LONGEST = 8192;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private final Settings settings;
  private final People people;
  private final UserSecrets secrets;
  private final Database database;
  private final Audit audit;

  OwnCredentials(
      Settings settings, People people, UserSecrets secrets, Database database, Audit audit) {
    this.database = database;
    this.settings = settings;
    this.people = people;
    this.secrets = secrets;
    this.audit = audit;
  }

  /** The secrets that the servers which the actor reaches need from them. */
  public List<OwnCredential> secrets(Actor actor) {
    return settings.current().servers().values().stream()
        .flatMap(server -> of(actor, server).stream())
        .filter(each -> each.name() != null)
        .toList();
  }

  /** All that one server needs from the actor. Empty unless they reach it. */
  List<OwnCredential> of(Actor actor, ServerConfig server) {
    if (!server.template().ownCredential() || !people.reaches(actor.name(), server.name())) {
      return List.of();
    }
    List<OwnCredential> needed = new ArrayList<>();
    if (server.template().signInPerUser()) {
      needed.add(
          new OwnCredential(
              server.name(),
              null,
              secrets.find(server, actor.name(), UserSecrets.SIGN_IN) != null));
    }
    for (String name : server.template().secrets()) {
      needed.add(
          new OwnCredential(server.name(), name, secrets.find(server, actor.name(), name) != null));
    }
    return needed;
  }

  /** Spaces around the value are dropped, since they come from copying it. */
  public void store(Actor actor, String serverName, String name, String given) {
    if (UNPRINTABLE.matcher(given).find()) {
      throw Problem.invalid("A secret cannot hold a line break or another control character.");
    }
    String value = given.strip();
    if (value.length() < SHORTEST || value.length() > LONGEST) {
      throw Problem.invalid(
          "Give the secret as value, with " + SHORTEST + " to " + LONGEST + " characters.");
    }
    // Writers take turns, so neither the user nor the server is deleted between the check and the
    // write.
    database.update(
        handle -> {
          ServerConfig server = needing(actor, settings.current(), serverName, name);
          try {
            server.filled(Map.of(ServerTemplate.SECRET + name, value));
          } catch (IllegalArgumentException unfit) {
            throw Problem.invalid("The secret cannot be stored: " + unfit.getMessage() + ".");
          }
          secrets.store(handle, server, actor.name(), name, value);
          audit
              .adminChange(actor, "stored their secret " + name + " for server " + serverName)
              .accept(handle);
        });
  }

  /** It works for a secret that the server no longer needs, too. */
  public void delete(Actor actor, String server, String name) {
    database.update(
        handle -> {
          if (name.equals(UserSecrets.SIGN_IN)
              || !secrets.delete(handle, server, actor.name(), name)) {
            throw Problem.notFound("You have stored no such secret.");
          }
          audit
              .adminChange(actor, "deleted their secret " + name + " for server " + server)
              .accept(handle);
        });
  }

  private static ServerConfig needing(Actor actor, Config config, String serverName, String name) {
    ServerConfig server = config.servers().get(serverName);
    if (server == null || !new Rights(config).reaches(actor.name(), serverName)) {
      throw Servers.unknown(serverName);
    }
    List<String> needed = server.template().secrets();
    if (!needed.contains(name)) {
      throw Problem.notFound(
          "The server "
              + serverName
              + " takes "
              + (needed.isEmpty()
                  ? "no secret from its users."
                  : "only these secrets: " + String.join(", ", needed) + "."));
    }
    return server;
  }
}
