package dev.toolgate.testing;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Temporary files, which go when the tests end. */
public final class Scratch {
  private static final List<Runnable> ENDINGS = new CopyOnWriteArrayList<>();
  private static final Path ROOT = root();

  private Scratch() {}

  public static Path directory() {
    try {
      return Files.createTempDirectory(ROOT, "t");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the action when the tests end, to stop something that several classes share. */
  public static void beforeDeletion(Runnable ending) {
    ENDINGS.add(ending);
  }

  public static void delete(Path directory) {
    try {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path root() {
    try {
      Path root = Files.createTempDirectory("toolgate-test").toRealPath();
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    ENDINGS.forEach(Runnable::run);
                    delete(root);
                  }));
      return root;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
