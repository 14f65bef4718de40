package dev.toolgate.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.json.Json;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FieldTest {
  private static List<String> shown(String kind, String arguments) {
    return Field.of(Json.read(arguments), Set.of("ls"), kind.equals("edit")).stream()
        .map(
            field ->
                field.name()
                    + " "
                    + field.kind()
                    + " "
                    + (field.diff() == null
                        ? field.text()
                        : field.diff().runs().stream()
                            .map(run -> run.change() + "" + run.lines())
                            .collect(Collectors.joining(" "))))
        .toList();
  }

  @Test
  void everyKeyAndValueIsShownWithItsType() {
    assertThat(
            shown(
                "shell",
                """
        {"run": "ls", "n": 1.10, "s": "1.10", "v": "1.10 or so", "a.b": null, "a": {"b": "", "c": {}}, "list": [[], {"x": ["p", "q"]}]}
        """))
        .containsExactly(
            "run COMMAND ls",
            "n JSON 1.10",
            "s JSON \"1.10\"",
            "v STRING 1.10 or so",
            "\"a.b\" JSON null",
            "a.b JSON \"\"",
            "a.c JSON {}",
            "list[0] JSON []",
            "list[1].x JSON [\"p\",\"q\"]");
  }

  @Test
  void aLongKeyIsShownOnceAndNotForEachMember() {
    String key = "k".repeat(101);
    assertThat(shown("other", "{\"" + key + "\": {\"a\": 1, \"b\": 2}}"))
        .containsExactly(key + " JSON {\"a\":1,\"b\":2}");
  }

  @Test
  void anEditIsADiffBesideItsOtherKeys() {
    assertThat(
            shown(
                "edit",
                """
        {"edits": [{"newText": "a\\nB\\nc", "oldText": "a\\nb\\nc", "all": true}], "patch": "@@\\n-x\\n+y"}
        """))
        .containsExactly(
            "edits[0].oldText → newText EDIT KEPT[a] REMOVED[b] ADDED[B] KEPT[c]",
            "edits[0].all JSON true",
            "patch PATCH KEPT[@@] REMOVED[-x] ADDED[+y]");
  }

  @Test
  void linesBetweenTwoChangesAreKept() {
    assertThat(shown("edit", "{\"search\": \"a\\nb\\nc\\nd\", \"replace\": \"A\\nb\\nc\\nD\"}"))
        .containsExactly(
            "search → replace EDIT REMOVED[a] ADDED[A] KEPT[b, c] REMOVED[d] ADDED[D]");
  }

  @Test
  void aDiffOfAnySizeHoldsBothTextsWhole() {
    Random random = new Random(1);
    for (int size : List.of(1, 2, 3, 10, 100, 400, 2000)) {
      List<String> old = random.ints(size, 0, 4).mapToObj(Integer::toString).toList();
      List<String> next = random.ints(size + 3, 0, 4).mapToObj(Integer::toString).toList();
      Diff diff = Diff.between(String.join("\n", old), String.join("\n", next));
      assertThat(without(diff, Diff.Change.ADDED)).isEqualTo(old);
      assertThat(without(diff, Diff.Change.REMOVED)).isEqualTo(next);
    }
  }

  private static List<String> without(Diff diff, Diff.Change change) {
    return diff.runs().stream()
        .filter(run -> run.change() != change)
        .flatMap(run -> run.lines().stream())
        .toList();
  }

  @Test
  void aChangeOfLineEndsShows() {
    assertThat(shown("edit", "{\"old_str\": \"a\\r\\nb\", \"new_str\": \"a\\nb\\n\"}"))
        .containsExactly("old_str → new_str EDIT REMOVED[a\r] ADDED[a] KEPT[b] ADDED[]");
  }

  @Test
  void halfAPairOrAPairOfAnotherToolIsShownPlainly() {
    assertThat(shown("edit", "{\"oldText\": 1, \"newText\": \"b\"}"))
        .containsExactly("oldText JSON 1", "newText STRING b");
    assertThat(shown("other", "{\"search\": \"a\", \"replace\": \"b\"}"))
        .containsExactly("search STRING a", "replace STRING b");
  }
}
