package dev.toolgate.upstream.stdio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Identifies, examines and ends this machine's processes. On Linux, {@code /proc} tells more. */
final class Processes {
  static final boolean PROC = Files.exists(Path.of("/proc/self/stat"));

  private static final Path SETSID = Path.of("/usr/bin/setsid");
  static final boolean SESSIONS = PROC && Files.isExecutable(SETSID);

  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final int MOST_KILLING_ROUNDS = 3;

  // Fields of /proc/PID/stat, counted from the one after the program's name.
  private static final int STATE = 0;
  private static final int SESSION = 3;
  private static final int START = 19;

  private Processes() {}

  /** What goes before a command for its process to lead a session, where that can be done. */
  static List<String> inNewSession() {
    return SESSIONS ? List.of(SETSID.toString()) : List.of();
  }

  /** The boot and the namespace within which ids mean something; empty without {@code /proc}. */
  static String scope() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
    } catch (IOException absent) {
      return "";
    }
  }

  /**
   * The process id with the time of its start, which a later holder of the id does not share. On
   * Linux that is in ticks since the boot, since setting the clock changes the instant.
   */
  static String identity(ProcessHandle process) {
    String start =
        PROC
            ? status(process, START)
            : process.info().startInstant().map(Object::toString).orElse("");
    return process.pid() + "@" + start;
  }

  static long pid(String identity) {
    return Long.parseLong(identity.substring(0, identity.indexOf('@')));
  }

  /** The process, if it is certainly the one that had this identity. */
  static Optional<ProcessHandle> find(String identity) {
    return ProcessHandle.of(pid(identity))
        .filter(process -> !identity.endsWith("@") && identity(process).equals(identity));
  }

  /** The id of its session's leader, or -1. */
  static long session(ProcessHandle process) {
    String session = SESSIONS ? status(process, SESSION) : "";
    return session.isEmpty() ? -1 : Long.parseLong(session);
  }

  /** Whether it was started with a variable whose {@code NAME=value} begins like this. */
  static boolean hasVariable(ProcessHandle process, String beginning) {
    return ('\0' + read(process, "environ")).contains('\0' + beginning);
  }

  // An orphan stays a zombie for ever in a container whose first process reaps nothing.
  static boolean running(ProcessHandle process) {
    return process.isAlive() && !status(process, STATE).equals("Z");
  }

  /** Tells those that still run to end, and then kills them and whatever they started meanwhile. */
  static void end(Supplier<List<ProcessHandle>> running) {
    List<ProcessHandle> left = running.get();
    for (int round = 0; round <= MOST_KILLING_ROUNDS && !left.isEmpty(); round++) {
      left.forEach(round == 0 ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
      awaitExit(left);
      left = running.get();
    }
  }

  /** Waits a second at most. */
  static void awaitExit(List<ProcessHandle> processes) {
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (processes.stream().anyMatch(Processes::running) && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  private static String status(ProcessHandle process, int field) {
    String stat = read(process, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", field + 2);
    return field < fields.length ? fields[field] : "";
  }

  /** Empty if the process has gone, or is another account's. */
  private static String read(ProcessHandle process, String file) {
    try {
      return PROC ? Files.readString(Path.of("/proc/" + process.pid(), file), ISO_8859_1) : "";
    } catch (IOException unreadable) {
      return "";
    }
  }
}
