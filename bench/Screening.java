import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.management.ThreadMXBean;
import dev.toolgate.guardian.screen.Injection;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.secrets.WorkspaceSecrets;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** False alarms of screening on the source files and docs under some directories, and its cost. */
public class Screening {
  private static final String TEXT_FILE =
      ".*(\\.(md|txt|rst|html|[cm]?js|ts|py|java|c|h|sh|ya?ml)|README|copyright)";
  private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static final Policy POLICY =
      Policy.compile(Policy.builtIn("default"), new Machine("/home/dev", List.of(), Disk.NONE));
  private static final WorkspaceSecrets WORKSPACES = new WorkspaceSecrets(Clock.systemUTC());
  private static Target target = Target.plain(null, false);

  public static void main(String[] directories) throws IOException {
    for (String directory : directories) {
      falseAlarms(Path.of(directory));
    }
    workspace();
    String clean = "The build passed: 14 tests ran in src/app.ts, and count = 3. ".repeat(5);
    cost("clean text", clean.substring(0, 300), 200_000);
    for (String unit :
        List.of(
            "token=/",
            "sk-a-",
            "a://b:",
            "-----BEGIN PRIVATE KEY",
            "ignore all ",
            "a.b-1-c-2-d:e:f\n",
            ".env:pw:!1a:pw:!1a:pw:!1a:pw:!1a:",
            ".env:pw=a1\n",
            " -p -a -P -w" + " p".repeat(20))) {
      cost("repeated " + unit, unit.repeat(100_000 / unit.length()), 20);
      cost("repeated " + unit, unit.repeat(1_000_000 / unit.length()), 2);
    }
  }

  /** A workspace of 1,000 directories and 100 secrets, which the costs after it are measured in. */
  private static void workspace() throws IOException {
    Path root = Files.createTempDirectory("screening");
    root.toFile().deleteOnExit();
    for (int i = 0; i < 1_000; i++) {
      Path directory = Files.createDirectory(root.resolve("d" + i));
      directory.toFile().deleteOnExit();
      if (i % 10 == 0) {
        Path file = directory.resolve(".env");
        Files.writeString(file, "TOKEN=" + UUID.randomUUID()).toFile().deleteOnExit();
      }
    }
    // A file that is under two seconds old is read again by every search.
    LockSupport.parkNanos(3_000_000_000L);
    target = Target.plain(root.toString(), true);
    Runnable refresh = () -> WORKSPACES.refresh(POLICY, target, Runnable::run).block();
    refresh.run();
    System.out.println("unchanged workspace: " + measure(refresh, 100_000));
    long[] nanos = new long[201];
    for (int i = 0; i < nanos.length; i++) {
      Files.delete(Files.createFile(root.resolve("d1/new")));
      long start = System.nanoTime();
      refresh.run();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    System.out.printf("changed workspace: %.1f ms%n", nanos[100] / 1e6);
  }

  private static ObjectNode redacted(ObjectNode result) {
    return Secrets.redactResult(result, WORKSPACES.masker(POLICY, target, result, List.of()));
  }

  private static void cost(String name, String text, int rounds) {
    TextNode node = TextNode.valueOf(text);
    ObjectNode result = JsonNodeFactory.instance.objectNode().set("text", node);
    System.out.printf(
        "%s, %d characters: arguments %s; result %s; injection %s%n",
        name.strip(),
        text.length(),
        measure(() -> Secrets.mask(text), rounds),
        measure(() -> redacted(result), rounds),
        measure(() -> Injection.in(node), rounds));
  }

  /** Processor time and allocation for one run, after as many to warm up. */
  private static String measure(Runnable work, int rounds) {
    long nanos = 0;
    long bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
      bytes = -THREAD.getCurrentThreadAllocatedBytes();
      nanos = -THREAD.getCurrentThreadCpuTime();
      for (int i = 0; i < rounds; i++) {
        work.run();
      }
      nanos += THREAD.getCurrentThreadCpuTime();
      bytes += THREAD.getCurrentThreadAllocatedBytes();
    }
    return String.format("%.2f us, %d B", nanos / 1e3 / rounds, bytes / rounds);
  }

  private static void falseAlarms(Path directory) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(directory)) {
      files = all.filter(f -> f.toString().matches(TEXT_FILE) && Files.isRegularFile(f)).toList();
    }
    long size = 0;
    int flagged = 0;
    int redacted = 0;
    for (Path file : files) {
      String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
      var result = JsonNodeFactory.instance.objectNode().put("text", text);
      size += text.length();
      String found = Injection.in(result);
      if (found != null) {
        flagged++;
        System.out.println("flagged " + file + ": " + found);
      }
      if (redacted(result) != result) {
        redacted++;
        System.out.println("redacted " + file);
      }
    }
    System.out.printf(
        "%s: %d files, %d MB, %d flagged, %d redacted%n",
        directory, files.size(), size / 1_000_000, flagged, redacted);
  }
}
