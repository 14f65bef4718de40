import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.management.ThreadMXBean;
import dev.toolgate.guardian.screen.Injection;
import dev.toolgate.guardian.screen.Secrets;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** False alarms of screening on the source files and docs under some directories, and its cost. */
public class Screening {
  private static final String TEXT_FILE =
      ".*(\\.(md|txt|rst|html|[cm]?js|ts|py|java|c|h|sh|ya?ml)|README|copyright)";
  private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  public static void main(String[] directories) throws IOException {
    String clean = "The build passed: 14 tests ran in src/app.ts, and count = 3. ".repeat(5);
    cost("clean text", clean.substring(0, 300), 200_000);
    for (String unit :
        List.of(
            "token=/",
            "sk-a-",
            "a://b:",
            "-----BEGIN PRIVATE KEY",
            "ignore all ",
            " -p -a -P -w" + " p".repeat(20))) {
      cost("repeated " + unit, unit.repeat(100_000 / unit.length()), 20);
      cost("repeated " + unit, unit.repeat(1_000_000 / unit.length()), 2);
    }
    for (String directory : directories) {
      falseAlarms(Path.of(directory));
    }
  }

  private static void cost(String name, String text, int rounds) {
    TextNode node = TextNode.valueOf(text);
    System.out.printf(
        "%s, %d characters: mask %s; injection %s%n",
        name,
        text.length(),
        measure(() -> Secrets.mask(text), rounds),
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
      if (Secrets.redactResult(result) != result) {
        redacted++;
        System.out.println("redacted " + file);
      }
    }
    System.out.printf(
        "%s: %d files, %d MB, %d flagged, %d redacted%n",
        directory, files.size(), size / 1_000_000, flagged, redacted);
  }
}
