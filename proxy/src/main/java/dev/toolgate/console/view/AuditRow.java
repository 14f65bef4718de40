package dev.toolgate.console.view;

import dev.toolgate.json.Json;
import dev.toolgate.text.Visible;
import java.util.List;
import java.util.Objects;

/** An audit record as a row of the search. */
public record AuditRow(Item item) {
  private static final int LONGEST = 4000;
  private static final int GLIMPSE = 90;

  /** The outcome's word, or empty. */
  public String tone() {
    return Objects.toString(LoggedVerdict.of(item.text("type")), "");
  }

  /** What was changed, or else what was called. */
  public String glimpse() {
    Item detail = item.item("detail");
    String arguments = item.has("arguments") ? " " + json("arguments") : "";
    return Visible.shortened(
        detail.has("change")
            ? detail.text("by") + ": " + detail.text("change")
            : item.text("tool") + arguments,
        GLIMPSE);
  }

  public boolean tooLong(String key) {
    return json(key).length() > LONGEST;
  }

  public List<Field> fields(String key) {
    return Field.of(item.json().path(key), java.util.Set.of(), false);
  }

  private String json(String key) {
    return Json.text(item.json().path(key));
  }
}
