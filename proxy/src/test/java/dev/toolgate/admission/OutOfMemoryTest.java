package dev.toolgate.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

class OutOfMemoryTest {
  /** Runs out of heap on another thread, and ends with status 0 if it survives. */
  static final class Victim {
    public static void main(String[] args) throws InterruptedException {
      OutOfMemory.endsTheProcess();
      Runnable fill = () -> System.out.println(new long[1 << 28].length);
      if (args[0].equals("uncaught")) {
        Thread thread = new Thread(fill);
        thread.start();
        thread.join();
        return;
      }
      Throwable error = CompletableFuture.runAsync(fill).handle((done, why) -> why).join();
      if (args[0].equals("logged")) {
        LoggerFactory.getLogger("library").warn("A task failed", error);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"@src/dist/jvm/common.options, swallowed", "-Xmx64m, uncaught", "-Xmx64m, logged"})
  void aFullHeapEndsTheProcess(String option, String fate) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                option,
                "-cp",
                System.getProperty("java.class.path"),
                Victim.class.getName(),
                fate)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(process.waitFor()).isEqualTo(3);
  }
}
