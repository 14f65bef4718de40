package dev.toolgate.policy.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a call touches, as worked out in code.
 *
 * @param commands the commands as the call gave them
 * @param parts the simple commands found in them
 * @param notes of those paths that have any
 * @param analysed false if some part of the call could not be worked out
 * @param parsed false if a command has a syntax error
 * @param risk the call's own risk, before any review
 */
public record Facts(
    ToolKind kind,
    @Nullable String workspace,
    @Nullable String cwd,
    List<String> commands,
    List<Part> parts,
    List<PathUse> paths,
    Map<PathUse, Set<PathNote>> notes,
    List<String> urls,
    boolean analysed,
    boolean parsed,
    Set<Hazard> hazards,
    Risk risk,
    SqlFacts sql) {
  private static final int BYTES_PER_ENTRY = 400;

  /** Whether the tool is one that runs commands, or this call has one all the same. */
  public boolean runsCommands() {
    return kind.runsCommands() || !commands.isEmpty();
  }

  /** Roughly the bytes of memory that its {@link #toJson} takes. */
  public long cost() {
    return Stream.of(
            commands.stream(),
            parts.stream().flatMap(part -> part.words().stream()).map(Part.Term::text),
            paths.stream().map(PathUse::path),
            urls.stream(),
            sql.operations().stream().flatMap(operation -> operation.tables().stream()))
        .flatMap(texts -> texts)
        .mapToLong(text -> BYTES_PER_ENTRY + text.length())
        .sum();
  }

  /** The same with no parts, and only the first command, path and address. */
  public Facts brief() {
    return new Facts(
        kind,
        workspace,
        cwd,
        first(commands),
        List.of(),
        first(paths),
        Map.of(),
        first(urls),
        analysed,
        parsed,
        hazards,
        risk,
        SqlFacts.NONE);
  }

  private static <T> List<T> first(List<T> items) {
    return items.stream().limit(1).toList();
  }

  /** One word for what the call does to a path. */
  public String effect(PathUse use) {
    return has(use, PathNote.GUESS)
        ? "named"
        : has(use, PathNote.APPEND) ? "append" : use.access().toString();
  }

  /** The doubts about a path, in words; empty if there are none. */
  public String caveat(PathUse use) {
    List<String> doubts = new ArrayList<>();
    if (has(use, PathNote.GUESS)) {
      doubts.add("a guess: the program may read, change or ignore it");
    }
    if (has(use, PathNote.IF_CD_FAILS)) {
      doubts.add("only if a cd fails and the command goes on where it was");
    }
    return String.join("; ", doubts);
  }

  private boolean has(PathUse use, PathNote note) {
    return notes.getOrDefault(use, Set.of()).contains(note);
  }

  /**
   * The same with the texts of a masked {@link #toJson}. Only texts are taken from it, since a
   * secret may be spelt like one of the words for a role or a risk.
   */
  public Facts withTextsOf(JsonNode masked) {
    List<PathUse> shown =
        zip(
            paths,
            masked.path("paths"),
            (use, json) -> new PathUse(text(json.path("path")), use.access(), use.inWorkspace()));
    Map<PathUse, Set<PathNote>> noted = new HashMap<>();
    for (int i = 0; i < paths.size(); i++) {
      Set<PathNote> each = notes.get(paths.get(i));
      if (each != null) {
        noted.put(shown.get(i), each);
      }
    }
    return new Facts(
        kind,
        workspace == null ? null : text(masked.path("workspace")),
        cwd == null ? null : text(masked.path("cwd")),
        zip(commands, masked.path("commands"), (command, json) -> text(json)),
        zip(parts, masked.path("parts"), Facts::withTextsOf),
        shown,
        noted,
        zip(urls, masked.path("urls"), (url, json) -> text(json)),
        analysed,
        parsed,
        hazards,
        risk,
        sql.withTextsOf(masked.path("sql")));
  }

  private static Part withTextsOf(Part part, JsonNode masked) {
    List<Part.Term> words =
        zip(
            part.words(),
            masked.path("words"),
            (word, json) -> new Part.Term(text(json.path("text")), word.role(), word.known()));
    return new Part(words, part.verdict(), masked.path("rule").textValue(), null, null);
  }

  static <T> List<T> zip(List<T> items, JsonNode array, BiFunction<T, JsonNode, T> join) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> join.apply(items.get(i), array.path(i)))
        .toList();
  }

  private static String text(JsonNode masked) {
    return masked.asText("…");
  }

  /** The form shown to the guardian's model, the API and the console. Secrets are not masked. */
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("kind", kind.toString()).put("workspace", workspace).put("cwd", cwd);
    commands.forEach(json.putArray("commands")::add);
    ArrayNode partList = json.putArray("parts");
    parts.forEach(part -> describe(part, partList.addObject()));
    ArrayNode pathList = json.putArray("paths");
    for (PathUse use : paths) {
      ObjectNode path =
          pathList
              .addObject()
              .put("path", use.path())
              .put("access", use.access().toString())
              .put("inWorkspace", use.inWorkspace());
      notes.getOrDefault(use, Set.of()).stream()
          .sorted()
          .forEach(note -> path.withArrayProperty("notes").add(note.toString()));
    }
    urls.forEach(json.putArray("urls")::add);
    if (!sql.isEmpty()) {
      sql.describe(json.putObject("sql"));
    }
    ArrayNode hazardList = json.putArray("hazards");
    hazards.stream().sorted().forEach(h -> hazardList.add(h.name().toLowerCase(Locale.ROOT)));
    return json.put("analysed", analysed).put("parsed", parsed).put("risk", risk.toString());
  }

  /**
   * Reads what {@link #toJson} wrote, as an approval stores it. Parts come back without their
   * reasons.
   */
  public static Facts fromJson(JsonNode json) {
    Map<PathUse, Set<PathNote>> notes = new HashMap<>();
    for (JsonNode use : json.path("paths")) {
      if (use.has("notes")) {
        notes.put(
            use(use), Set.copyOf(list(use.get("notes"), note -> constant(PathNote.class, note))));
      }
    }
    return new Facts(
        constant(ToolKind.class, json.path("kind")),
        json.path("workspace").textValue(),
        json.path("cwd").textValue(),
        list(json.path("commands"), JsonNode::asText),
        list(json.path("parts"), Facts::part),
        list(json.path("paths"), Facts::use),
        notes,
        list(json.path("urls"), JsonNode::asText),
        json.path("analysed").asBoolean(),
        json.path("parsed").asBoolean(),
        Set.copyOf(list(json.path("hazards"), hazard -> constant(Hazard.class, hazard))),
        constant(Risk.class, json.path("risk")),
        SqlFacts.fromJson(json.path("sql")));
  }

  private static PathUse use(JsonNode json) {
    return new PathUse(
        json.path("path").asText(),
        constant(Access.class, json.path("access")),
        json.path("inWorkspace").asBoolean());
  }

  private static Part part(JsonNode json) {
    List<Part.Term> words =
        list(
            json.path("words"),
            word ->
                new Part.Term(
                    word.path("text").asText(), constant(WordRole.class, word.path("role")), true));
    return new Part(
        words,
        constant(Verdict.class, json.path("verdict")),
        json.path("rule").textValue(),
        null,
        null);
  }

  static <T> List<T> list(JsonNode array, Function<JsonNode, T> item) {
    return array.valueStream().map(item).toList();
  }

  private static <E extends Enum<E>> E constant(Class<E> type, JsonNode word) {
    return Words.constant(type, word.asText());
  }

  private static void describe(Part part, ObjectNode json) {
    ArrayNode words = json.putArray("words");
    for (Part.Term word : part.words()) {
      words.addObject().put("text", word.text()).put("role", word.role().toString());
    }
    json.put("verdict", part.verdict().toString()).put("rule", part.rule());
  }
}
