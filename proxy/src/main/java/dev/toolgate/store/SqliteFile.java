package dev.toolgate.store;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks that SQLite's file is still the one that was opened, and that only one gateway serves from
 * it.
 */
final class SqliteFile implements AutoCloseable {
  private static final String IN_USE =
      "another `toolgate serve` is using it. Stop that one, give this one its own `dataDir`, or set `database` to run replicas on PostgreSQL";

  private final Path path;
  private final @Nullable FileChannel claim;
  private final @Nullable Object identity;

  /** Creates the file if it is missing. */
  SqliteFile(Path path, boolean serving) throws IOException {
    this.path = path;
    PrivateFiles.create(path, "");
    identity = identity();
    claim = serving ? claim(path.resolveSibling("serve.lock"), IN_USE) : null;
  }

  String url() {
    return "jdbc:sqlite:" + path.toUri();
  }

  /**
   * SQLite would go on writing to a deleted file, and all of that would be gone at the next start.
   */
  void requireInPlace() {
    String problem = path + " was removed or replaced: put it back, or restart";
    try {
      if (!Objects.equals(identity, identity())) {
        throw new StoreException(problem);
      }
    } catch (IOException e) {
      throw new StoreException(problem);
    }
  }

  private @Nullable Object identity() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  // The file is locked, since two gateways would not hear each other's signals. The lock ends with
  // its process, however that ends.
  static FileChannel claim(Path file, String refusal) throws IOException {
    PrivateFiles.create(file, "");
    FileChannel channel = FileChannel.open(file, WRITE);
    boolean held;
    try {
      held = channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      held = false;
    }
    if (!held) {
      channel.close();
      throw new StoreException(refusal);
    }
    return channel;
  }

  @Override
  public void close() {
    try {
      if (claim != null) {
        claim.close();
      }
    } catch (IOException e) {
      throw new StoreException("cannot release " + path, e);
    }
  }
}
