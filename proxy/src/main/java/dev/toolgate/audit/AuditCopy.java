package dev.toolgate.audit;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.toolgate.store.Database;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compares the log with a copy that was kept elsewhere. In an intact chain each hash covers all the
 * records before it, so equal hashes show that nothing was rewritten, even if the copy has gaps.
 */
public final class AuditCopy {
  private static final int AT_ONCE = 500;

  /** What a copy says of a record. The time is in milliseconds. */
  record Mark(long seq, long time, String hash) {}

  /** Whether the log agrees with the copy, and one sentence for a person. */
  public record Comparison(boolean agrees, String message) {}

  private final Database database;
  private final long keptSince;
  private final List<Mark> unchecked = new ArrayList<>();
  private long lastMatch;
  private long lastInCopy;
  private long firstFault = Long.MAX_VALUE;
  private String fault = "";

  private AuditCopy(Database database, long keptSince) {
    this.database = database;
    this.keptSince = keptSince;
  }

  /**
   * Reads JSON lines in any order: records, or OTLP requests as a collector writes them to a file.
   * Blocks, and throws if the copy cannot be read or says nothing about the log.
   *
   * @param keptSince the time before which retention may have pruned records
   */
  public static Comparison compare(Database database, InputStream copy, Instant keptSince)
      throws IOException {
    AuditCopy comparing = new AuditCopy(database, keptSince.toEpochMilli());
    try (MappingIterator<JsonNode> values = mapper().readerFor(JsonNode.class).readValues(copy)) {
      while (values.hasNextValue()) {
        int line = values.getCurrentLocation().getLineNr();
        marks(values.nextValue(), line).forEach(comparing::take);
      }
    } catch (JsonProcessingException e) {
      throw new IOException(
          "it is not JSON lines"
              + (e.getLocation() == null
                  ? ""
                  : ", or is cut off, at line " + e.getLocation().getLineNr()),
          e);
    }
    comparing.check();
    return comparing.result();
  }

  private static ObjectMapper mapper() {
    return new ObjectMapper(
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build());
  }

  private static List<Mark> marks(JsonNode value, int line) throws IOException {
    if (value.has("resourceLogs") || value.has("resourceSpans") || value.has("resourceMetrics")) {
      return OtlpLogs.marks(value);
    }
    if (value.path("seq").asLong() < 1 || !value.path("hash").isTextual()) {
      throw new IOException(
          "line " + line + " is neither a record with its seq and hash nor OTLP logs");
    }
    try {
      long time = value.has("time") ? Instant.parse(value.get("time").asText()).toEpochMilli() : 0;
      return List.of(new Mark(value.get("seq").asLong(), time, value.get("hash").asText()));
    } catch (DateTimeParseException e) {
      throw new IOException("the time on line " + line + " is not valid", e);
    }
  }

  private void take(Mark mark) {
    lastInCopy = Math.max(lastInCopy, mark.seq());
    unchecked.add(mark);
    if (unchecked.size() == AT_ONCE) {
      check();
    }
  }

  private void check() {
    if (unchecked.isEmpty()) {
      return;
    }
    Map<Long, String> hashes = new HashMap<>();
    // The checkpoint is read last, so that it covers whatever retention has pruned meanwhile.
    Chain.Link pruned =
        database.read(
            handle -> {
              handle
                  .createQuery("SELECT seq, hash FROM audit WHERE seq IN (<numbers>)")
                  .bindList("numbers", unchecked.stream().map(Mark::seq).toList())
                  .map((row, context) -> new Chain.Link(row.getLong(1), row.getString(2)))
                  .forEach(link -> hashes.put(link.seq(), link.hash()));
              return Verifier.checkpoint(handle);
            });
    hashes.put(pruned.seq(), pruned.hash());
    unchecked.forEach(mark -> judge(mark, hashes.get(mark.seq()), mark.seq() <= pruned.seq()));
    unchecked.clear();
  }

  private void judge(Mark mark, @Nullable String hash, boolean pruned) {
    if (hash != null && !hash.equals(mark.hash())) {
      fault(mark, "The chain has been rewritten: record %d differs from the copy.");
    } else if (pruned && mark.time() >= keptSince) {
      fault(
          mark,
          "The start of the chain has been cut: record %d is gone, although audit.retention as it is now would keep it.");
    } else if (hash != null) {
      lastMatch = Math.max(lastMatch, mark.seq());
    } else if (!pruned) {
      fault(mark, "The chain has been cut: record %d is in the copy, but not in the log.");
    }
  }

  private void fault(Mark mark, String message) {
    if (mark.seq() < firstFault) {
      firstFault = mark.seq();
      fault = message.replace("%d", Long.toString(mark.seq()));
    }
  }

  private Comparison result() throws IOException {
    if (!fault.isEmpty()) {
      boolean restored = database.read(handle -> RestoreRecord.isAt(handle, firstFault));
      return new Comparison(
          false,
          fault
              + (restored
                  ? " It says that a backup was restored there. If that is so, compare with a copy that was begun afterwards."
                  : ""));
    }
    if (lastMatch == 0) {
      throw new IOException(
          lastInCopy == 0
              ? "it holds no audit record"
              : "all of its records have been pruned from the log; use a newer copy");
    }
    return new Comparison(true, "It agrees with the copy, which ends at record " + lastMatch + ".");
  }
}
