package dev.toolgate.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.text.Visible;
import java.util.Map;

/**
 * A request as a terminal shows it: whole, and with nothing that the agent wrote able to pose as
 * ours.
 */
final class RequestView {
  private RequestView() {}

  static String of(JsonNode item) {
    StringBuilder view = new StringBuilder();
    for (Map.Entry<String, JsonNode> argument : item.path("arguments").properties()) {
      JsonNode value = argument.getValue();
      view.append("  | ")
          .append(Visible.line(argument.getKey()))
          .append(": ")
          .append(
              Visible.of(value.isTextual() ? value.textValue() : Json.text(value))
                  .replace("\n", "\n  |   "))
          .append('\n');
    }
    // What matters most comes last, where long arguments cannot push it off the screen.
    item.path("facts")
        .path("paths")
        .forEach(use -> row(view, use.path("access").asText(), use.path("path").asText()));
    row(view, "why", item.path("reason").asText() + " (" + item.path("rule").asText() + ")");
    row(
        view,
        "risk",
        item.path("risk").asText()
            + (item.hasNonNull("guardianReason")
                ? ": " + item.path("guardianReason").asText()
                : ""));
    row(view, "tool", item.path("tool").asText());
    row(
        view,
        "from",
        item.path("requester").asText() + ", through " + item.path("connection").asText());
    row(
        view,
        "status",
        item.path("status").asText()
            + ", until "
            + item.path("expiresAt").asText().replaceFirst("\\.\\d+", ""));
    return "Request " + item.path("id").asText() + "\n" + view;
  }

  static String outcome(JsonNode item) {
    String status = item.path("status").asText();
    return "Request "
        + item.path("id").asText()
        + " is "
        + status
        + (status.equals("pending")
            ? ": "
                + item.path("approvedBy").size()
                + " of "
                + item.path("quorum").asInt()
                + " have approved."
            : ".");
  }

  private static void row(StringBuilder view, String label, String text) {
    view.append(String.format("  %-7s %s\n", label, Visible.line(text)));
  }
}
