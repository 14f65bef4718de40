package dev.toolgate.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Rights;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConnectionConfig;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.policy.text.Words;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.StoreException;
import dev.toolgate.text.Visible;
import dev.toolgate.trial.Trial;
import dev.toolgate.trial.Trials;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.catalog.StoredTools;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.JdbiException;

/** Reads what {@code toolgate check} is asked, and tries it against what the gateway last knew. */
record CheckInput(Config config, Trials trials) {
  private static final List<String> FORMS = List.of("command", "read", "write", "tool");

  /** Adds the stored entries and tools to the file, if a gateway has run with it. */
  static CheckInput of(Config file) {
    if (file.database() != null || Files.exists(file.dataDir().resolve("toolgate.db"))) {
      try (Database database = Database.openToRead(file.dataDir(), file.database())) {
        return of(file, database);
      } catch (StoreException | JdbiException e) {
        System.err.println(
            "warning: only the file is consulted, as the database cannot be read: "
                + Threads.reason(e));
      }
    }
    return of(file, List.of());
  }

  static CheckInput of(Config file, Database database) {
    Config config =
        Settings.stored(
            file, database, Sealer.open(file.dataDir(), file.secretKey()).unlock(database));
    return of(config, StoredTools.read(config, database));
  }

  static CheckInput of(Config config, List<Tool> tools) {
    return new CheckInput(
        config, new Trials(config.servers().values(), tools, true, Circumstances.UNKNOWN));
  }

  PolicyConfig policy(String name) {
    PolicyConfig policy = config.policies().get(name);
    if (policy == null) {
      throw new Failure(
          2,
          config.file()
              + " has no policy "
              + Visible.shortened(name, 60)
              + "; expected one of "
              + String.join(", ", config.policies().keySet()));
    }
    return policy;
  }

  /** Takes a {@code --batch} line's keys, and ignores others. */
  Trial judge(JsonNode line, String defaultPolicy) {
    Policy policy = policy(text(line, "policy", defaultPolicy)).policy();
    Trials trials = this.trials.under(circumstances(line));
    List<String> given = FORMS.stream().filter(line::hasNonNull).toList();
    if (given.size() != 1) {
      throw new Failure(2, "expected exactly one of " + String.join(", ", FORMS));
    }
    String form = given.get(0);
    String cwd = line.hasNonNull("cwd") ? text(line, "cwd", "") : null;
    if (!form.equals("tool")) {
      return trials.operation(
          policy, Words.constant(Trials.Operation.class, form), line.get(form), cwd);
    }
    JsonNode arguments = line.path("arguments");
    if (!arguments.isObject() && !arguments.isMissingNode()) {
      throw new Failure(2, "arguments: expected a JSON object");
    }
    return trials.tool(policy, text(line, form, ""), Json.objectOrEmpty(arguments), cwd);
  }

  /**
   * A line's {@code user}, {@code connection} and {@code now}. A connection's user is the default
   * for the first.
   */
  private Circumstances circumstances(JsonNode line) {
    String connection = line.hasNonNull("connection") ? text(line, "connection", "") : null;
    ConnectionConfig entry = connection == null ? null : config.connections().get(connection);
    String user =
        line.hasNonNull("user") ? text(line, "user", "") : entry == null ? null : entry.user();
    try {
      Instant now = line.hasNonNull("now") ? Instant.parse(text(line, "now", "")) : Instant.now();
      return new Rights(config).circumstances(user, connection, now);
    } catch (java.time.format.DateTimeParseException e) {
      throw new Failure(2, "now: expected a time such as 2030-01-31T09:00:00Z");
    }
  }

  private static String text(JsonNode json, String key, String otherwise) {
    if (json.hasNonNull(key) && !json.path(key).isTextual()) {
      throw new Failure(2, key + ": expected a string");
    }
    return json.path(key).asText(otherwise);
  }
}
