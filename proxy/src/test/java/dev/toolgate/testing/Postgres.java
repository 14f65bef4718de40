package dev.toolgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * One real PostgreSQL server for all tests, started on first use, on loopback, in a temporary
 * directory.
 */
public final class Postgres {
  /** The key for gateways that share a database. */
  public static final String SECRET_KEY = "the same key on every replica, and long enough";

  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final int PORT = Http.freePort();
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static Path data;

  private Postgres() {}

  /** The JDBC URL of a new, empty database. */
  public static synchronized String newDatabase() {
    if (data == null) {
      create();
    }
    String name = "test" + DATABASES.incrementAndGet();
    try (Connection connection = DriverManager.getConnection(url("postgres"));
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return url(name);
  }

  /** The configuration's lines for a new database. Give them to each replica. */
  public static String yaml() {
    return "\ndatabase: \"" + newDatabase() + "\"\nsecretKey: " + SECRET_KEY + "\n";
  }

  public static void start() {
    run(
        "pg_ctl",
        "start",
        "-w",
        "-D",
        data.toString(),
        "-l",
        data.resolve("log").toString(),
        "-o",
        "-p " + PORT + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off");
  }

  /** Stops the server as a crash would. The test must start it again. */
  public static void stop() {
    run("pg_ctl", "stop", "-w", "-m", "immediate", "-D", data.toString());
  }

  private static String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + PORT + "/" + database + "?user=toolgate";
  }

  private static void create() {
    try {
      // Not under Scratch, which only its owner can enter: PostgreSQL refuses to run as root.
      data = Files.createTempDirectory("toolgate-postgres");
      if (ROOT) {
        Files.setOwner(
            data,
            data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    run(
        "initdb",
        "-D",
        data.toString(),
        "-U",
        "toolgate",
        "-A",
        "trust",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stop();
                  Scratch.delete(data);
                }));
  }

  /** A program of PostgreSQL's, from the PATH or from where Debian keeps it. */
  public static String program(String name) {
    File[] versions = requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    return Stream.concat(
            Stream.of(versions).sorted(Comparator.reverseOrder()).map(version -> version + "/bin"),
            Stream.of(System.getenv("PATH").split(File.pathSeparator)))
        .map(directory -> Path.of(directory, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError(name + " is missing; bin/test installs PostgreSQL"))
        .toString();
  }

  private static void run(String name, String... args) {
    List<String> command =
        new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.add(program(name));
    command.addAll(List.of(args));
    try {
      Process process =
          new ProcessBuilder(command).directory(data.toFile()).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
