package dev.toolgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What a record says, as it is stored and hashed.
 *
 * @param arguments JSON text
 * @param detail JSON text
 */
public record AuditEntry(
    long time,
    String type,
    @Nullable String connection,
    @Nullable String tool,
    @Nullable String arguments,
    String detail) {
  static final String COLUMNS = "seq, time, type, connection, tool, arguments, detail, hash";
  static final String INSERT =
      "INSERT INTO audit (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?)";

  /** The hash of this entry as record {@code seq}. No field can hold a line feed. */
  String hash(MessageDigest sha256, long seq, String previous) {
    String text =
        previous
            + '\n'
            + seq
            + '\n'
            + time
            + '\n'
            + type
            + '\n'
            + requireNonNullElse(connection, "")
            + '\n'
            + requireNonNullElse(tool, "")
            + '\n'
            + requireNonNullElse(arguments, "")
            + '\n'
            + detail;
    return HexFormat.of().formatHex(sha256.digest(text.getBytes(UTF_8)));
  }

  int size() {
    return 200 + detail.length() + (arguments == null ? 0 : arguments.length());
  }
}
