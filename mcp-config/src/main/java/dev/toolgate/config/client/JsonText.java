package dev.toolgate.config.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Changes one member of a JSON text. Comments and layout around it stay as they are. */
final class JsonText {
  private static final Pattern COMMA = Pattern.compile("(?s)(?:\\s++|//[^\\n]*+|/\\*.*?\\*/)*+,");

  /** Where a member, with its key, and its value lie in the text. */
  private record Member(String name, int start, int valueStart, int end) {}

  private record Container(int open, int close, List<Member> members) {
    int indexOf(JsonPointer key) {
      return members.stream().map(Member::name).toList().indexOf(key.last().getMatchingProperty());
    }
  }

  private JsonText() {}

  /** Replaces the member, or adds it at the end of its object or list, which must exist. */
  static String with(String text, JsonPointer key, JsonNode value) throws IOException {
    Container parent = find(text, key.head());
    List<Member> members = parent.members;
    boolean oneLine = !members.isEmpty() && text.lastIndexOf('\n', parent.close) < parent.open;
    String outer = indentAt(text, parent.open);
    String indent = members.isEmpty() ? outer + "  " : indentAt(text, members.get(0).start);
    String written = oneLine ? value.toString() : LineEnds.matching(pretty(value, indent), text);
    int index = parent.indexOf(key);
    if (index >= 0) {
      Member old = members.get(index);
      return text.substring(0, old.valueStart) + written + text.substring(old.end);
    }

    String name =
        text.charAt(parent.open) == '['
            ? ""
            : new TextNode(key.last().getMatchingProperty()) + ": ";
    String member = (oneLine ? " " : LineEnds.matching("\n", text) + indent) + name + written;
    String head = text.substring(0, parent.close).stripTrailing();
    String tail = text.substring(head.length());
    if (members.isEmpty()) {
      return head + member + LineEnds.matching("\n", text) + outer + tail.stripLeading();
    }
    int last = members.get(members.size() - 1).end;
    return commaAfter(text, last) >= 0
        ? head + member + "," + tail
        : head.substring(0, last) + "," + head.substring(last) + member + tail;
  }

  /** Writes an object anew, which may be the whole text. */
  static String withObject(String text, JsonPointer pointer, JsonNode members) throws IOException {
    Container old = find(text, pointer);
    String written = LineEnds.matching(pretty(members, indentAt(text, old.open)), text);
    return text.substring(0, old.open) + written + text.substring(old.close + 1);
  }

  static String without(String text, JsonPointer key) throws IOException {
    Container parent = find(text, key.head());
    int index = parent.indexOf(key);
    Member member = parent.members.get(index);
    int start = text.substring(0, member.start).stripTrailing().length();
    StringBuilder rest = new StringBuilder(text);
    int following = commaAfter(text, member.end);
    if (following >= 0) {
      rest.deleteCharAt(following);
    }
    rest.delete(start, member.end);
    if (following < 0 && index > 0) {
      rest.deleteCharAt(commaAfter(text, parent.members.get(index - 1).end));
    }
    int close = parent.close - (text.length() - rest.length());
    if (rest.substring(parent.open + 1, close).isBlank()) {
      rest.delete(parent.open + 1, close);
    }
    return rest.toString();
  }

  private static String pretty(JsonNode value, String indent) throws IOException {
    Separators spacing =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    DefaultIndenter lines = new DefaultIndenter("  ", "\n" + indent);
    return ClientFile.JSON
        .writer(
            new DefaultPrettyPrinter(spacing).withObjectIndenter(lines).withArrayIndenter(lines))
        .writeValueAsString(value);
  }

  private static Container find(String text, JsonPointer pointer) throws IOException {
    try (JsonParser parser = ClientFile.JSON.createParser(text.toCharArray())) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isStructStart() && parser.getParsingContext().pathAsPointer().equals(pointer)) {
          return container(parser);
        }
      }
    }
    throw new IOException("nothing at " + pointer);
  }

  private static Container container(JsonParser parser) throws IOException {
    int open = tokenStart(parser);
    List<Member> members = new ArrayList<>();
    while (!parser.nextToken().isStructEnd()) {
      int start = tokenStart(parser);
      String name = String.valueOf(members.size());
      if (parser.currentToken() == JsonToken.FIELD_NAME) {
        name = parser.currentName();
        parser.nextToken();
      }
      int valueStart = tokenStart(parser);
      parser.skipChildren().finishToken();
      members.add(
          new Member(name, start, valueStart, (int) parser.currentLocation().getCharOffset()));
    }
    return new Container(open, (int) parser.currentLocation().getCharOffset() - 1, members);
  }

  private static int tokenStart(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  private static int commaAfter(String text, int from) {
    Matcher comma = COMMA.matcher(text).region(from, text.length());
    return comma.lookingAt() ? comma.end() - 1 : -1;
  }

  private static String indentAt(String text, int offset) {
    String line = text.substring(text.lastIndexOf('\n', offset) + 1, offset);
    return line.substring(0, line.length() - line.stripLeading().length());
  }
}
