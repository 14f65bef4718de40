package dev.toolgate.cli;

import dev.toolgate.config.client.ConnectedClient;
import dev.toolgate.config.client.ManagedSettings;
import dev.toolgate.config.client.SavedConnection;
import dev.toolgate.config.client.SetupChecks;
import dev.toolgate.text.Visible;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toolgate connect}. */
@Command(
    name = "connect",
    description = {
      "Points a client at the gateway, with its built-in tools where it has hooks.",
      "Uses the connection of TOOLGATE_TOKEN, or else gets one once you agree in the console."
    })
final class ConnectCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "CLIENT",
      description = "claude, codex, gemini, claude-desktop, cursor, vscode or opencode.")
  private String name = "";

  @Option(
      names = "--project",
      description = "For this directory only, with a connection whose workspace it is.")
  private boolean forProject;

  @Option(names = "--print", description = "Shows what would be added, and changes nothing.")
  private boolean print;

  @Option(names = "--undo", description = "Takes out what connect has added. Needs no gateway.")
  private boolean undo;

  @Option(names = "--managed", description = "Prints the company-wide settings.")
  private boolean managed;

  @Option(names = "--managed-hook", description = "Prints the script that those settings run.")
  private boolean managedHook;

  private final Invoker invoker;
  private final StatusClient gateway = new StatusClient();

  ConnectCommand() {
    this(Invoker.ofProcess());
  }

  ConnectCommand(Invoker invoker) {
    this.invoker = invoker;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (Stream.of(print, undo, managed, managedHook).filter(given -> given).count() > 1) {
      throw new Failure(2, "give only one of --print, --undo, --managed and --managed-hook");
    }
    ConnectedClient client = client();
    String project = forProject ? project(client) : null;
    if (undo) {
      undo(client, project);
      return 0;
    }
    SavedConnection saved =
        client.connections().stream()
            .filter(each -> Objects.equals(each.project(), project))
            .findFirst()
            .orElse(null);
    String url = invoker.gateway(saved == null ? client.connections() : List.of(saved));
    if (managed || managedHook) {
      printManaged(client, url);
      return 0;
    }
    // This also finds a file that cannot be edited, before anybody is asked to agree.
    Map<String, String> preview = client.preview(project, url);
    if (print) {
      preview.forEach((file, text) -> invoker.out().println("# " + file + "\n" + text));
      client.notes().forEach(invoker.err()::println);
    } else {
      connect(client, choose(client, url, project, saved), saved);
    }
    return 0;
  }

  private ConnectedClient client() {
    List<ConnectedClient> all = ConnectedClient.all(invoker.home());
    String wanted = name.replace(' ', '-');
    return all.stream()
        .filter(
            each ->
                each.name().equalsIgnoreCase(wanted)
                    || each.title().replace(' ', '-').equalsIgnoreCase(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    2,
                    "no client is named %s; expected one of %s"
                        .formatted(
                            Visible.line(name),
                            String.join(", ", all.stream().map(ConnectedClient::name).toList()))));
  }

  private String project(ConnectedClient client) {
    if (!client.hasProjects() || managed || managedHook) {
      throw new Failure(
          2,
          (client.hasProjects() ? "company-wide settings have" : client.title() + " has")
              + " no projects; leave out --project");
    }
    String directory = invoker.directory().toString();
    // A policy reads these as a pattern, which could match other projects.
    if (!directory.matches("[^\\p{Cc}*?]+")) {
      throw new Failure(2, "a project's path cannot hold a line break, * or ?");
    }
    return directory;
  }

  private SavedConnection choose(
      ConnectedClient client, String url, @Nullable String project, @Nullable SavedConnection saved)
      throws InterruptedException {
    String given = invoker.token("TOOLGATE_TOKEN");
    if (given != null) {
      return new SavedConnection(
          project, url, given, saved != null && saved.own() && saved.token().equals(given));
    }
    if (saved != null
        && saved.url().equals(url)
        && !(gateway.ask(url, saved.token()) instanceof StatusClient.Unknown)) {
      return saved;
    }
    return new SavedConnection(
        project, url, ConsoleConsent.obtain(invoker, gateway, url, client.name(), project), true);
  }

  private void connect(
      ConnectedClient client, SavedConnection connection, @Nullable SavedConnection replaced) {
    StatusClient.Reply reply = gateway.ask(connection.url(), connection.token());
    if (reply instanceof StatusClient.Unknown) {
      throw new Failure(
          1,
          "TOOLGATE_TOKEN is no connection's token at "
              + connection.url()
              + "; unset it to get one in the console");
    }
    PrintStream out = invoker.out();
    client.connect(connection).forEach(file -> out.println("Changed " + file));
    if (replaced != null && !replaced.token().equals(connection.token())) {
      revoke(replaced);
    }
    out.printf(
        "%s now uses %s%s, from its next start.%n",
        client.title(),
        connection.url(),
        connection.project() == null ? "" : " in " + connection.project());
    if (client.hasHooks()) {
      out.println(
          "Its built-in tools pass the gate too, and do not run while the gateway is down.");
    }
    client.notes().forEach(out::println);
    if (client.connections().stream().allMatch(each -> each.project() != null)) {
      out.printf(
          "In other directories it stays unguarded, until you run `toolgate connect %s`.%n",
          client.name());
    }
    out.printf(
        "To undo: toolgate connect %s --undo%s%n", client.name(), forProject ? " --project" : "");

    DoctorReport left = new DoctorReport(out, false);
    GatewayChecks.connection(left, client, connection, reply);
    SetupChecks.of(client, invoker.home(), invoker.directory())
        .forEach(fault -> left.failed(client.title(), fault.problem(), fault.fix()));
  }

  private void undo(ConnectedClient client, @Nullable String project) {
    List<SavedConnection> ended = new ArrayList<>(client.connections());
    List<Path> changed = client.undo(project);
    ended.removeAll(client.connections());
    changed.forEach(file -> invoker.out().println("Restored " + file));
    ended.forEach(this::revoke);
    invoker
        .out()
        .printf(
            ended.isEmpty() && changed.isEmpty()
                ? "%s was not connected%s.%n"
                : "%s is disconnected%s, from its next start.%n",
            client.title(),
            project == null ? "" : " in " + project);
  }

  private void revoke(SavedConnection connection) {
    if (connection.own() && !gateway.revoke(connection.url(), connection.token())) {
      invoker
          .out()
          .println(
              "Its token is deleted here, but the gateway did not answer. Revoke the connection at "
                  + connection.url()
                  + "/connections");
    }
  }

  private void printManaged(ConnectedClient client, String url) {
    if (!client.hasHooks()) {
      throw new Failure(
          2,
          "Toolgate has no hook for "
              + client.title()
              + ", and so no company-wide settings; --print shows its entry");
    }
    ManagedSettings settings = new ManagedSettings(client);
    if (managedHook) {
      invoker.out().print(settings.script(url));
      return;
    }
    invoker.out().print(settings.text());
    invoker
        .err()
        .printf(
            """
        On each machine, put this in %s,
        and the output of `toolgate connect %s --managed-hook` in %s. That script names the gateway %s.
        Each user then runs `toolgate connect %2$s` for a connection. Until they do, no tool runs.
        """,
            String.join(", or on macOS in ", settings.files()),
            client.name(),
            settings.scriptPath(),
            url);
  }
}
