package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.text.Visible;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A request as one person is shown it.
 *
 * @param item the API's, less the arguments
 * @param fields empty unless the card is whole
 * @param whole false for a call that is too long for a list, and so cannot be approved from one
 * @param sheet which piece of the arguments its own page shows, from 1; or {@link #IN_A_LIST}
 * @param sheets how many pieces there are: one, unless the call is too long for a page
 * @param glimpse the first of its commands, paths or addresses
 * @param masked whether secrets in the arguments are masked
 * @param disguised whether they hold invisible characters
 */
public record Card(
    Item item,
    List<Field> fields,
    boolean whole,
    int sheet,
    int sheets,
    String glimpse,
    boolean mayApprove,
    boolean masked,
    boolean disguised) {
  public static final int IN_A_LIST = 0;

  private static final int LONGEST_ON_A_PAGE = 500_000;
  private static final int LONGEST_IN_A_LIST = 3000;
  private static final int GLIMPSE = 120;

  public static Card of(Item item, boolean mayApprove, boolean masked, int wanted) {
    JsonNode arguments = item.json().path("arguments");
    Item facts = item.item("facts");
    String json = Json.text(arguments);
    int sheets = (json.length() - 1) / LONGEST_ON_A_PAGE + 1;
    int sheet = Math.min(wanted, sheets);
    boolean whole = sheet != IN_A_LIST || json.length() <= LONGEST_IN_A_LIST;
    String glimpse =
        Stream.of(
                facts.texts("commands").stream(),
                facts.items("paths").stream().map(use -> use.text("path")),
                facts.texts("urls").stream())
            .flatMap(texts -> texts)
            .findFirst()
            .orElse(json);
    ObjectNode rest =
        Json.shallowCopy((ObjectNode) item.json())
            .without(whole ? List.of("arguments") : List.of("arguments", "facts"));
    return new Card(
        new Item(rest),
        !whole ? List.of() : sheets == 1 ? Field.of(arguments, facts) : piece(json, sheet),
        whole,
        sheet,
        sheets,
        Visible.shortened(glimpse, GLIMPSE),
        mayApprove && whole,
        masked,
        hides(arguments));
  }

  private static List<Field> piece(String json, int sheet) {
    String text =
        json.substring(
            (sheet - 1) * LONGEST_ON_A_PAGE, Math.min(json.length(), sheet * LONGEST_ON_A_PAGE));
    return List.of(new Field("arguments, as JSON", Field.Kind.STRING, text, null));
  }

  private static boolean hides(JsonNode value) {
    return hides(value.asText())
        || value.propertyStream().anyMatch(member -> hides(member.getKey()))
        || value.valueStream().anyMatch(Card::hides);
  }

  private static boolean hides(String text) {
    return text.codePoints().anyMatch(c -> Text.isHidden(c, true));
  }

  public boolean alone() {
    return sheet != IN_A_LIST;
  }

  public String id() {
    return item.text("id");
  }

  public Item facts() {
    return item.item("facts");
  }

  public boolean pending() {
    return item.text("status").equals("pending");
  }

  /** The server's own name for the tool. */
  public String tool() {
    String prefix = "mcp__" + item.text("server") + "__";
    String tool = item.text("tool");
    return tool.startsWith(prefix) ? tool.substring(prefix.length()) : tool;
  }

  public String headline() {
    return switch (facts().text("kind")) {
      case "shell" -> "Run a command";
      case "terminal" -> "Type into a terminal";
      case "edit" -> "Change files";
      case "read" -> "Read";
      case "observe" -> "Look at the screen";
      case "act" -> "Control the desktop";
      case "tunnel" -> "Open a tunnel";
      default -> "Call a tool";
    };
  }

  /** What code found dangerous, each as the end of the sentence "This call ...". */
  public List<String> hazards() {
    return facts().texts("hazards").stream()
        .map(word -> Hazard.valueOf(word.toUpperCase(Locale.ROOT)).description())
        .toList();
  }

  /** Whether a remembered yes could be widened to a directory. A command's never is. */
  public boolean takesDirectory() {
    return facts().texts("commands").isEmpty() && !facts().items("paths").isEmpty();
  }

  /** The first path's directory, as an example of one. */
  public String directory() {
    return facts().items("paths").get(0).text("path").replaceFirst("(?<=.)/[^/]*$", "");
  }
}
