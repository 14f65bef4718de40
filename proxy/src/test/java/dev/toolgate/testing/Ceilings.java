package dev.toolgate.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Ceiling files for tests. */
public final class Ceilings {
  private Ceilings() {}

  /** A {@code ceiling.toml} in a new directory, which only its owner can write. */
  public static Path write(String toml) {
    Path file = Scratch.write(Scratch.directory().resolve("ceiling.toml"), toml);
    try {
      return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
