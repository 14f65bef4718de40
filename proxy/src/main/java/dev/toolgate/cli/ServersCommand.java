package dev.toolgate.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.BadJson;
import dev.toolgate.json.Json;
import dev.toolgate.origin.Urls;
import dev.toolgate.text.Visible;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toolgate servers}: the servers of a running gateway. */
@Command(
    name = "servers",
    description = "Lists, adds and removes the servers of a running gateway.")
final class ServersCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(200);

  @Override
  public Integer call() {
    list();
    return 0;
  }

  @Command(description = "Lists the servers and their state (the default).")
  void list() {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("NAME", "STATUS", "TOOLS", "NOTE")));
    for (JsonNode server : ApiClient.fromEnvironment().list("/servers")) {
      int withheld = server.path("withheldCount").asInt();
      String note =
          server
              .path("error")
              .asText("")
              .lines()
              .findFirst()
              .orElse(withheld == 0 ? "" : withheld + " changed and withheld");
      rows.add(
          List.of(
              server.path("name").asText(),
              server.path("status").asText(),
              server.path("toolCount").asText(),
              note));
    }
    Table.print(rows);
  }

  @Command(
      description = "Shows a server's tools, its last error, and how its definitions have changed.")
  void show(@Parameters(paramLabel = "NAME") String name) {
    JsonNode server = ApiClient.fromEnvironment().get(route(name));
    printState(server);
    List<List<String>> rows = new ArrayList<>(List.of(List.of("TOOL", "KIND", "NOTE")));
    for (JsonNode tool : server.path("tools")) {
      String suspicion =
          tool.hasNonNull("suspicion")
              ? "suspected injection: " + tool.get("suspicion").asText()
              : "";
      rows.add(
          List.of(
              tool.path("name").asText(),
              tool.path("kind").asText(),
              tool.path("withheld").asBoolean() ? "withheld" : suspicion));
    }
    if (rows.size() > 1) {
      System.out.println();
      Table.print(rows);
    }
    printChanges(server);
  }

  @Command(
      description = "Registers a server, or replaces its entry, and waits for it to start.",
      customSynopsis = "toolgate servers add NAME [OPTION]... (URL | -- COMMAND [ARG]...)")
  int add(
      @Parameters(index = "0", paramLabel = "NAME") String name,
      @Parameters(index = "1..*", arity = "0..*", paramLabel = "URL|COMMAND")
          @Nullable List<String> words,
      @Option(
              names = {"-e", "--env"},
              paramLabel = "NAME=VALUE",
              description = "A variable for the command.")
          @Nullable Map<String, String> env,
      @Option(
              names = {"-H", "--header"},
              paramLabel = "'NAME: VALUE'",
              description = "A header for the URL.")
          @Nullable List<String> headers,
      @Option(
              names = "--json",
              paramLabel = "ENTRY",
              description = "An mcpServers entry, or its other keys.")
          @Nullable String json) {
    ObjectNode entry = entry(json);
    if (words != null && words.size() == 1 && words.get(0).matches("(?i)https?://.*")) {
      entry.put("url", words.get(0));
    } else if (words != null && !words.isEmpty()) {
      entry.put("command", words.get(0)).set("args", Json.array(words.subList(1, words.size())));
    }
    if (env != null) {
      env.forEach(entry.withObjectProperty("env")::put);
    }
    for (String header : requireNonNullElse(headers, List.<String>of())) {
      String[] parts = header.split(":", 2);
      if (parts.length < 2) {
        throw new Failure(2, "--header: expected 'Name: value'");
      }
      entry.withObjectProperty("headers").put(parts[0].strip(), parts[1].strip());
    }
    ApiClient api = ApiClient.fromEnvironment();
    JsonNode server = api.call("PUT", route(name), entry);
    while (server.path("status").asText().equals("starting")) {
      LockSupport.parkNanos(POLL.toNanos());
      server = api.get(route(name));
    }
    printState(server);
    return server.path("status").asText().equals("failed")
            && !server.path("signInNeeded").asBoolean()
        ? 1
        : 0;
  }

  private static ObjectNode entry(@Nullable String json) {
    try {
      if (Json.read(requireNonNullElse(json, "{}")) instanceof ObjectNode entry) {
        return entry;
      }
      throw new Failure(2, "--json: expected an object");
    } catch (BadJson e) {
      throw new Failure(2, "--json: " + e.getMessage());
    }
  }

  @Command(description = "Removes a server, and ends its processes.")
  void remove(@Parameters(paramLabel = "NAME") String name) {
    ApiClient.fromEnvironment().call("DELETE", route(name), null);
    System.out.println("Removed " + name + ".");
  }

  @Command(description = "Shows a server's changed tool definitions, and accepts them.")
  int accept(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = {"-y", "--yes"},
              description = "Do not ask.")
          boolean yes) {
    ApiClient api = ApiClient.fromEnvironment();
    JsonNode server = api.get(route(name));
    printChanges(server);
    ObjectNode seen = Json.object();
    server
        .path("changes")
        .forEach(change -> seen.set(change.path("tool").asText(), change.get("digest")));
    if (!seen.isEmpty()
        && !yes
        && !Terminal.ask("Accept these definitions? [y/N] ").matches("(?i)y(es)?")) {
      System.out.println("Nothing was accepted.");
      return 1;
    }
    api.call("POST", route(name) + "/accept-tools", Json.object().set("tools", seen));
    System.out.println(seen.isEmpty() ? "No definition has changed." : "Accepted.");
    return 0;
  }

  @Command(
      name = "sign-in",
      description = "Prints the address at which to sign in to a server that uses OAuth.")
  void signIn(@Parameters(paramLabel = "NAME") String name) {
    JsonNode answer = ApiClient.fromEnvironment().call("POST", route(name) + "/sign-in", null);
    System.err.println(
        "Open this within 10 minutes, in a browser where you are signed in to the console:");
    System.out.println(Visible.line(answer.path("url").asText()));
  }

  private static void printState(JsonNode server) {
    String name = server.path("name").asText();
    String detail =
        server.hasNonNull("revision")
            ? ", %s tools, MCP %s"
                .formatted(server.path("toolCount").asText(), server.get("revision").asText())
            : "";
    System.out.println(Visible.line(name + ": " + server.path("status").asText() + detail));
    server
        .path("error")
        .asText("")
        .lines()
        .forEach(line -> System.out.println("  " + Visible.line(line)));
    if (server.path("signInNeeded").asBoolean()) {
      System.out.println(
          "Sign in from the console, or with `toolgate servers sign-in " + name + "`.");
    }
  }

  private static void printChanges(JsonNode server) {
    for (JsonNode change : server.path("changes")) {
      System.out.println("\n" + Visible.line(change.path("tool").asText()) + " has changed:");
      for (JsonNode difference : change.path("differences")) {
        System.out.println("  " + Visible.line(difference.path("path").asText()));
        printSide("-", difference.get("before"));
        printSide("+", difference.get("after"));
      }
    }
  }

  private static void printSide(String sign, @Nullable JsonNode value) {
    if (value != null) {
      System.out.println("  " + sign + " " + Visible.line(Json.text(value)));
    }
  }

  private static String route(String name) {
    return "/servers/" + Urls.encode(name);
  }
}
