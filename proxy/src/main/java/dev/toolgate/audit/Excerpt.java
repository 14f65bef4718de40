package dev.toolgate.audit;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.policy.tool.TextRewriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A masked copy of a JSON tree that has the tree's shape and a bounded size. {@code [cut]} stands
 * wherever something is left out.
 *
 * @param whole whether nothing is left out
 */
public record Excerpt(JsonNode json, boolean whole) {
  /** The size as JSON text. The marks of cuts, one or two for each level, may come on top. */
  static final int BYTES = 8 << 10;

  private static final String CUT = "[cut]";

  /** A member gets this much while there is room, since many stubs would say less than a few. */
  private static final int LEAST_SHARE = 256;

  private static final int MOST_MEMBERS = 1024;

  public static Excerpt of(JsonNode tree, UnaryOperator<JsonNode> mask) {
    boolean small = fits(tree);
    JsonNode masked = mask.apply(small ? tree : new Shortening(mask).rewrite(tree));
    return new Excerpt(cut(masked, BYTES), small && fits(masked));
  }

  public static boolean fits(JsonNode tree) {
    return size(tree, BYTES) <= BYTES;
  }

  /** The length and hash of the tree's compact JSON, which is streamed and so never held. */
  static ObjectNode identify(JsonNode tree) {
    MessageDigest sha256 = Hashes.sha256();
    var counted =
        new OutputStream() {
          long bytes;

          @Override
          public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
          }

          @Override
          public void write(byte[] buffer, int offset, int length) {
            sha256.update(buffer, offset, length);
            bytes += length;
          }
        };
    try {
      Json.write(tree, counted);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Json.object()
        .put("bytes", counted.bytes)
        .put("sha256", HexFormat.of().formatHex(sha256.digest()));
  }

  private static JsonNode cut(JsonNode node, int room) {
    if (size(node, room) <= room) {
      return node;
    }
    if (node instanceof ObjectNode object) {
      return cutObject(object, room - 2);
    }
    return node instanceof ArrayNode array
        ? cutArray(array, room - 2)
        : TextNode.valueOf(cutText(node.asText(), room));
  }

  private static JsonNode cutArray(ArrayNode array, int room) {
    ArrayNode kept = Json.array();
    int left = room;
    for (JsonNode item : array) {
      if (left <= 0) {
        return kept.add(CUT);
      }
      JsonNode part = cut(item, share(left, array.size() - kept.size()));
      kept.add(part);
      left -= size(part, left) + 1;
    }
    return kept;
  }

  /** The smallest members are served first, so that a file's content does not hide its path. */
  private static JsonNode cutObject(ObjectNode object, int room) {
    List<String> keys = object.propertyStream().limit(MOST_MEMBERS).map(Map.Entry::getKey).toList();
    Map<String, Integer> sizes = new HashMap<>();
    keys.forEach(key -> sizes.put(key, key.length() + size(object.get(key), room)));
    Map<String, Map.Entry<String, JsonNode>> parts = new HashMap<>();
    int left = room;
    for (String key : keys.stream().sorted(comparingInt(sizes::get)).toList()) {
      if (left > 0) {
        int share = share(left, keys.size() - parts.size());
        String name = cutText(key, Math.min(share, LEAST_SHARE));
        int named = size(name, left) + 2;
        JsonNode part = cut(object.get(key), share - named);
        parts.put(key, Map.entry(name, part));
        left -= named + size(part, left);
      }
    }
    ObjectNode kept = Json.object();
    keys.stream()
        .filter(parts::containsKey)
        .map(parts::get)
        .forEach(part -> kept.set(part.getKey(), part.getValue()));
    return parts.size() < object.size() ? kept.put(CUT, CUT) : kept;
  }

  private static int share(int left, int members) {
    return Math.min(left, Math.max(left / members, LEAST_SHARE));
  }

  private static String cutText(String text, int room) {
    if (size(text, room) <= room) {
      return text;
    }
    int end = 0;
    for (int left = room - CUT.length() - 2; end < text.length(); end++) {
      left -= size(text.charAt(end));
      if (left < 0) {
        break;
      }
    }
    boolean splitsPair = end > 0 && Character.isHighSurrogate(text.charAt(end - 1));
    return text.substring(0, splitsPair ? end - 1 : end) + CUT;
  }

  /** No less than its bytes as JSON text. Counting stops once it has passed {@code most}. */
  private static int size(JsonNode node, int most) {
    if (!node.isContainerNode()) {
      return size(node.asText(), most);
    }
    int size = 2;
    var names = node.fieldNames();
    for (var values = node.elements(); values.hasNext() && size <= most; ) {
      size += names.hasNext() ? size(names.next(), most - size) + 2 : 1;
      size += size(values.next(), most - size);
    }
    return size;
  }

  private static int size(String text, int most) {
    int size = 2;
    for (int i = 0; i < text.length() && size <= most; i++) {
      size += size(text.charAt(i));
    }
    return size;
  }

  private static int size(char c) {
    if (c == '"' || c == '\\' || c == '\n') {
      return 2;
    }
    return c < ' ' || Character.isSurrogate(c) ? 6 : c <= '~' ? 1 : 3;
  }

  /** Spares masking the bulk of long strings, which the excerpt has no room for. */
  private static final class Shortening implements TextRewriter {
    /** A secret that the window's end splits goes unrecognised, so this much is not shown. */
    private static final int MARGIN = 16 << 10;

    private static final int WINDOW = BYTES + MARGIN;

    private final UnaryOperator<JsonNode> mask;
    private int left = 32 * WINDOW;

    Shortening(UnaryOperator<JsonNode> mask) {
      this.mask = mask;
    }

    @Override
    public String value(@Nullable JsonNode owner, String key, String text) {
      return key(text);
    }

    @Override
    public String key(String text) {
      if (text.length() <= LEAST_SHARE) {
        return text;
      }
      if (left <= 0) {
        return CUT;
      }
      left -= Math.min(text.length(), WINDOW);
      if (text.length() <= WINDOW) {
        return text;
      }
      String masked = mask.apply(TextNode.valueOf(text.substring(0, WINDOW))).asText();
      return masked.substring(0, Math.max(0, masked.length() - MARGIN)) + CUT;
    }
  }
}
