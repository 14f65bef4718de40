package dev.toolgate.policy.shell;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The {@link Outline} of a syntax tree that {@code shfmt --to-json} has printed. */
final class ShfmtOutline {
  // shfmt leaves backslashes in its literals. These are the ones that bash takes out.
  private static final Pattern UNQUOTED = Pattern.compile("(?s)\\\\(.)");
  private static final Pattern DOUBLE_QUOTED = Pattern.compile("\\\\([$`\\\\\"])");
  private static final Pattern DOCUMENT = Pattern.compile("\\\\([$`\\\\])");
  private static final Pattern QUOTED_DOCUMENT = Pattern.compile("(?!)()");

  private final byte[] source;
  private final List<String> lines = new ArrayList<>();

  private ShfmtOutline(byte[] source) {
    this.source = source;
  }

  static List<String> of(JsonNode tree, byte[] source) {
    ShfmtOutline outline = new ShfmtOutline(source);
    outline.search(tree);
    return outline.lines;
  }

  /** Finds statements anywhere, so that no kind of node can be forgotten here. */
  private void search(JsonNode node) {
    if (node.has("Cmd") || node.has("Redirs")) {
      statement(node.path("Cmd"), node.path("Redirs"));
    }
    node.forEach(this::search);
  }

  private void statement(JsonNode command, JsonNode redirects) {
    List<String> terms = new ArrayList<>();
    switch (command.path("Type").asText()) {
      case "CallExpr" -> {
        command.path("Assigns").forEach(each -> terms.add(assignment(each)));
        command.path("Args").forEach(each -> terms.add(word(each, UNQUOTED)));
      }
      case "DeclClause" -> {
        terms.add(value(command.path("Variant")));
        command.path("Args").forEach(each -> terms.add(assignment(each)));
      }
      default -> {}
    }
    redirects.forEach(each -> terms.add(redirect(each)));
    if (!terms.isEmpty()) {
      lines.add(String.join(" ", terms));
    }
  }

  private String assignment(JsonNode node) {
    List<String> elements = new ArrayList<>();
    node.at("/Array/Elems").forEach(each -> elements.add(word(each.path("Value"), UNQUOTED)));
    return value(node.path("Name"))
        + (node.has("Index") ? "[‹sum›]" : "")
        + (node.has("Naked") ? "" : node.has("Append") ? "+=" : "=")
        + word(node.path("Value"), UNQUOTED)
        + (node.has("Array") ? "‹" + String.join(" ", elements) + "›" : "");
  }

  /** The operator is read from the source, since its number changes between shfmt's versions. */
  private String redirect(JsonNode node) {
    StringBuilder operator = new StringBuilder();
    int end = node.at("/Word/Pos/Offset").asInt();
    for (int i = node.at("/OpPos/Offset").asInt(); i < end; i++) {
      operator.append("<>&|-".indexOf(source[i]) < 0 ? "" : (char) source[i]);
    }
    String target = word(node.path("Word"), UNQUOTED);
    return switch (operator.toString()) {
      case "<", "<&", ">&" -> operator + target;
      case "<<<" -> "<<" + target;
      case "<<" -> "<<" + document(node);
      case "<<-" -> "<<" + document(node).replaceAll("(^|↵)\t+", "$1");
      default -> ">" + target;
    };
  }

  private String document(JsonNode redirect) {
    boolean quoted = false;
    for (JsonNode part : redirect.at("/Word/Parts")) {
      quoted |= !part.path("Type").asText().equals("Lit") || value(part).contains("\\");
    }
    return word(redirect.path("Hdoc"), quoted ? QUOTED_DOCUMENT : DOCUMENT);
  }

  private String word(JsonNode word, Pattern escapes) {
    StringBuilder text = new StringBuilder();
    for (JsonNode part : word.path("Parts")) {
      String type = part.path("Type").asText();
      text.append(
          switch (type) {
            case "Lit" -> Outline.text(escapes.matcher(value(part)).replaceAll("$1"));
            case "SglQuoted" ->
                Outline.text(part.has("Dollar") ? Escapes.resolve(value(part)) : value(part));
            case "DblQuoted" -> word(part, DOUBLE_QUOTED);
            case "ParamExp" -> "‹" + value(part.path("Param")) + "›";
            case "CmdSubst" -> "‹out›";
            case "ProcSubst" -> "‹pipe›";
            case "ArithmExp" -> "‹sum›";
            default -> "‹" + type + "›";
          });
    }
    return text.toString();
  }

  private static String value(JsonNode literal) {
    return literal.path("Value").asText();
  }
}
