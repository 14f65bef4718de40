package dev.toolgate.upstream.stdio;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.toolgate.crypto.Hashes;
import dev.toolgate.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Ends the servers of a Toolgate process that was killed. Each such process lists its servers in a
 * file. Its {@link Watchdog} ends them as soon as it dies, and failing that the next start does.
 * The state is static because it belongs to the process.
 */
public final class Orphans {
  private static final String PREFIX = "TOOLGATE_TREE_";

  /** How the variables that mark this process's servers begin. It is also its file's name. */
  static final String MARK = PREFIX + Hashes.randomId(8) + "_";

  private static final Map<ProcessTree, List<String>> TREES = new HashMap<>();
  private static @Nullable Path file;
  private static @Nullable Watchdog watchdog;
  private static boolean warned;

  private Orphans() {}

  /**
   * Ends what dead processes have listed under this directory, and has this one's servers listed
   * there from now on.
   */
  public static synchronized void prevent(Path dataDir) {
    Path directory = dataDir.toAbsolutePath().resolve("processes");
    file = directory.resolve(MARK);
    watchdog = new Watchdog(file);
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> lists = Files.newDirectoryStream(directory, PREFIX + "*_")) {
        lists.forEach(list -> endListed(list, /* justDied= */ false));
      } catch (IOException e) {
        warn(e);
      }
    }
  }

  /** What the watchdog runs, with the file of the process that has died. */
  public static void main(String[] args) {
    endListed(Path.of(args[0]), /* justDied= */ true);
  }

  /** Lists a tree by the identities of its processes, its root's first. */
  static synchronized void track(ProcessTree tree, List<String> identities) {
    TREES.put(tree, identities);
    publish();
  }

  static synchronized void forget(ProcessTree tree) {
    TREES.remove(tree);
    publish();
  }

  /** The file has a line for the scope of its ids, one for its owner, and one for each tree. */
  private static void publish() {
    if (file == null || watchdog == null) {
      return;
    }
    try {
      watchdog.arm(!TREES.isEmpty());
    } catch (IOException e) {
      warn(e);
    }
    try {
      if (TREES.isEmpty()) {
        Files.deleteIfExists(file);
        return;
      }
      List<String> lines =
          new ArrayList<>(List.of(Processes.scope(), Processes.identity(ProcessHandle.current())));
      TREES.values().stream()
          .filter(tree -> !tree.isEmpty())
          .forEach(tree -> lines.add(String.join(" ", tree)));
      PrivateFiles.directory(requireNonNull(file.getParent()));
      Files.move(Files.write(file.resolveSibling(MARK + ".new"), lines), file, ATOMIC_MOVE);
    } catch (IOException e) {
      warn(e);
    }
  }

  private static void endListed(Path list, boolean justDied) {
    List<String> lines = lines(list);
    // Ids from another boot or container say nothing about the processes here.
    boolean local = lines.size() >= 2 && lines.get(0).equals(Processes.scope());
    if (local && !justDied && Processes.find(lines.get(1)).filter(Processes::running).isPresent()) {
      return;
    }
    if (local || justDied) {
      end(local ? lines.subList(2, lines.size()) : List.of(), list.toFile().getName(), justDied);
    }
    list.toFile().delete();
  }

  /** None if the file is missing or damaged. */
  private static List<String> lines(Path list) {
    try {
      List<String> lines = Files.readAllLines(list);
      boolean sound =
          lines.stream()
              .skip(1)
              .flatMap(Orphans::words)
              .allMatch(word -> word.matches("\\d{1,18}@.*"));
      return sound ? lines : List.of();
    } catch (IOException unreadable) {
      return List.of();
    }
  }

  private static Stream<String> words(String line) {
    return Stream.of(line.split(" ", -1));
  }

  private static void end(List<String> trees, String mark, boolean justDied) {
    Set<ProcessHandle> known = new HashSet<>();
    trees.stream()
        .flatMap(Orphans::words)
        .forEach(each -> Processes.find(each).ifPresent(known::add));
    List<Long> roots = trees.stream().map(Processes::pid).toList();
    // In time a stranger's session may take a root's id, so a member must vouch for each session.
    Set<Long> sessions =
        gather(known, Set.of(), mark).stream()
            .map(Processes::session)
            .filter(roots::contains)
            .collect(toCollection(HashSet::new));
    if (justDied) {
      roots.stream().filter(pid -> ProcessHandle.of(pid).isEmpty()).forEach(sessions::add);
      // Their input has only just closed, and they may be leaving of their own accord.
      Processes.awaitExit(gather(known, sessions, mark));
    }
    Processes.end(() -> gather(known, sessions, mark));
  }

  /**
   * Adds to the known processes the members of the sessions, those with a variable that begins with
   * the mark, and the descendants of all of them. Gives those that are running.
   */
  static List<ProcessHandle> gather(Set<ProcessHandle> known, Set<Long> sessions, String mark) {
    if (Processes.PROC) {
      ProcessHandle.allProcesses()
          .filter(
              other ->
                  sessions.contains(Processes.session(other)) || Processes.hasVariable(other, mark))
          .forEach(known::add);
    }
    known.stream()
        .filter(member -> member.isAlive() && member.parent().filter(known::contains).isEmpty())
        .toList()
        .forEach(top -> top.descendants().forEach(known::add));
    return known.stream()
        .filter(member -> Processes.running(member) && !member.equals(ProcessHandle.current()))
        .toList();
  }

  private static void warn(IOException e) {
    if (!warned) {
      warned = true;
      // No logger is kept, so that the watchdog's run loads none.
      LoggerFactory.getLogger(Orphans.class)
          .warn("If Toolgate is killed, some of its servers may run on: {}", e.toString());
    }
  }
}
