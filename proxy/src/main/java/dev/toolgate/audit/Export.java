package dev.toolgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.api.Page;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** The forms in which records leave as a file. */
public enum Export {
  JSONL("application/x-ndjson", "") {
    @Override
    public String line(JsonNode item) {
      return Json.text(item) + "\n";
    }
  },

  /** Starts with a byte order mark, by which spreadsheets recognise UTF-8. */
  CSV("text/csv; charset=utf-8", "\uFEFFseq,time,type,connection,tool,arguments,detail,hash\r\n") {
    @Override
    public String line(JsonNode item) {
      return Stream.of("seq", "time", "type", "connection", "tool", "arguments", "detail", "hash")
          .map(column -> cell(item.path(column)))
          .collect(Collectors.joining(",", "", "\r\n"));
    }
  };

  private final String mediaType;
  private final String heading;

  Export(String mediaType, String heading) {
    this.mediaType = mediaType;
    this.heading = heading;
  }

  public static Export of(@Nullable String word) {
    return Stream.of(values())
        .filter(format -> format.name().equalsIgnoreCase(requireNonNullElse(word, "jsonl")))
        .findFirst()
        .orElseThrow(() -> Problem.invalid("format must be jsonl or csv."));
  }

  public String heading() {
    return heading;
  }

  /** Takes {@link AuditRecord#toJson}. */
  public abstract String line(JsonNode item);

  /** Every match, newest first, read a page at a time as the client takes it. */
  public MutableHttpResponse<Flux<byte[]>> download(AuditLog log, AuditFilter filter) {
    Flux<String> pages =
        Flux.<String, Long>generate(
                () -> Long.MAX_VALUE,
                (before, sink) -> {
                  Page<AuditRecord> page = log.search(filter, 1000, before);
                  sink.next(
                      page.items().stream()
                          .map(record -> line(record.toJson()))
                          .collect(Collectors.joining()));
                  if (page.next() == null) {
                    sink.complete();
                  }
                  return Page.before(page.next());
                })
            .subscribeOn(Schedulers.boundedElastic());
    return HttpResponse.ok(
            pages
                .startWith(heading)
                .filter(text -> !text.isEmpty())
                .map(text -> text.getBytes(UTF_8)))
        .contentType(mediaType)
        .header("Cache-Control", "no-store")
        .header(
            "Content-Disposition",
            "attachment; filename=\"toolgate-audit." + name().toLowerCase(Locale.ROOT) + "\"");
  }

  private static String cell(JsonNode value) {
    String text = value.isContainerNode() ? Json.text(value) : value.asText("");
    // A spreadsheet would run a cell that starts like a formula.
    String inert = text.matches("(?s)\\s*[=+\\-@].*") ? "'" + text : text;
    return '"' + inert.replace("\"", "\"\"") + '"';
  }
}
