package dev.toolgate.upstream.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A child process and all that it starts. On Linux it leads a session of its own, by which its
 * orphans can be found, and which keeps a terminal's Ctrl-C from cutting off calls in flight.
 */
public final class ProcessTree {
  private static final Path SETSID = Path.of("/usr/bin/setsid");
  private static final boolean SESSIONS =
      Files.isExecutable(SETSID) && Files.exists(Path.of("/proc/self/stat"));
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Process process;
  private final Set<ProcessHandle> known = ConcurrentHashMap.newKeySet();

  public ProcessTree(Launch launch) throws IOException {
    List<String> command = new ArrayList<>(launch.command());
    if (SESSIONS) {
      command.add(0, SETSID.toString());
    }
    ProcessBuilder builder = new ProcessBuilder(command);
    if (launch.directory() != null) {
      builder.directory(launch.directory().toFile());
    }
    builder.environment().clear();
    builder.environment().putAll(launch.environment());
    process = builder.start();
  }

  public Process root() {
    return process;
  }

  /** Notes the present descendants, which cannot be traced once their parent has died. */
  public void remember() {
    if (process.isAlive()) {
      process.descendants().forEach(known::add);
    }
  }

  /** Asks the server to exit, then terminates the remaining processes, and at last kills them. */
  public void end(Runnable ask) {
    remember();
    known.add(process.toHandle());
    ask.run();
    awaitExit(List.of(process.toHandle()));
    List<ProcessHandle> alive = alive();
    if (!alive.isEmpty()) {
      alive.forEach(ProcessHandle::destroy);
      awaitExit(alive);
      alive = alive();
      alive.forEach(ProcessHandle::destroyForcibly);
      awaitExit(alive);
    }
  }

  private List<ProcessHandle> alive() {
    remember();
    if (SESSIONS) {
      String session = Long.toString(process.pid());
      ProcessHandle.allProcesses()
          .filter(other -> status(other, 3).equals(session))
          .forEach(known::add);
    }
    return known.stream().filter(ProcessTree::running).toList();
  }

  // An orphan stays a zombie for ever in a container whose first process reaps nothing.
  private static boolean running(ProcessHandle handle) {
    return handle.isAlive() && !(SESSIONS && status(handle, 0).equals("Z"));
  }

  /** A field of {@code /proc/PID/stat}, counted from the one after the program's name. */
  private static String status(ProcessHandle handle, int field) {
    try {
      String stat =
          new String(Files.readAllBytes(Path.of("/proc/" + handle.pid() + "/stat")), UTF_8);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 5);
      return field < fields.length ? fields[field] : "";
    } catch (IOException gone) {
      return "";
    }
  }

  private static void awaitExit(List<ProcessHandle> handles) {
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (handles.stream().anyMatch(ProcessTree::running) && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }
}
