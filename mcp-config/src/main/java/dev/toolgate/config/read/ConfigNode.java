package dev.toolgate.config.read;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The strict reader: one value of a configuration, which knows its place. Each accessor gives what
 * was asked for or throws a {@link ConfigException}; those without a fallback require a value.
 */
public final class ConfigNode {
  private final JsonNode value;
  private final ConfigSource source;
  private final JsonPointer pointer;
  private final String path;
  private final Set<String> secrets;

  ConfigNode(
      JsonNode value, ConfigSource source, JsonPointer pointer, String path, Set<String> secrets) {
    this.value = value;
    this.source = source;
    this.pointer = pointer;
    this.path = path;
    this.secrets = secrets;
  }

  /** Reads input that came through the API; {@code path} starts the key in messages. */
  public static ConfigNode of(JsonNode value, String path) {
    return new ConfigNode(value, ConfigSource.API, JsonPointer.empty(), path, new HashSet<>());
  }

  public JsonNode json() {
    return value;
  }

  public boolean present() {
    return !value.isMissingNode() && !value.isNull();
  }

  /** Refuses any key but these. */
  public ConfigNode only(String... keys) {
    List<String> known = List.of(keys);
    for (var entry : entries().entrySet()) {
      String key = entry.getKey();
      if (!known.contains(key)) {
        String hint = key.contains(":") ? " (put a space after the colon)" : "";
        // A comma in a secret makes the rest of it a key with no value, which is not repeated.
        boolean fragment =
            !entry.getValue().present()
                && hint.isEmpty()
                && Spelling.nearest(key, known, 3).isEmpty();
        String shown =
            fragment
                ? "with no value (quote a value that holds a comma)"
                : Spelling.quote(key) + hint;
        throw new ConfigNode(value, source, entry.getValue().pointer, path, secrets)
            .error("unknown key " + shown + "; " + Spelling.advice(key, known));
      }
    }
    return this;
  }

  /** The value under a key, or under one of its other spellings. It may be absent. */
  public ConfigNode get(String key, String... aliases) {
    requireMapping();
    String used = key;
    for (String alias : aliases) {
      if (value.has(alias)) {
        if (value.has(used)) {
          throw child(alias).error("means the same as " + used + "; keep one of them");
        }
        used = alias;
      }
    }
    return child(used);
  }

  /** Null if this is absent, and else what {@code reader} makes of it. */
  public <T> @Nullable T optional(Function<ConfigNode, T> reader) {
    return present() ? reader.apply(this) : null;
  }

  /** Like {@link #optional}, for a limit: a key left empty in a file must not lift it unnoticed. */
  public <T> @Nullable T limit(Function<ConfigNode, T> reader) {
    if (value.isNull() && source.file() != null) {
      throw error("is empty; give it a value, such as [] or {}, or remove the key");
    }
    return optional(reader);
  }

  /** A mapping's values in their order; none if this is absent. */
  public Map<String, ConfigNode> entries() {
    requireMapping();
    Map<String, ConfigNode> entries = new LinkedHashMap<>();
    value.fieldNames().forEachRemaining(key -> entries.put(key, child(key)));
    return entries;
  }

  /** A mapping with each value read by {@code reader}; empty if this is absent. */
  public <T> Map<String, T> map(Function<ConfigNode, T> reader) {
    Map<String, T> read = new LinkedHashMap<>();
    entries().forEach((key, node) -> read.put(key, reader.apply(node)));
    return Collections.unmodifiableMap(read);
  }

  /** A list with each item read by {@code reader}; empty if this is absent. */
  public <T> List<T> list(Function<ConfigNode, T> reader) {
    if (present() && !value.isArray()) {
      throw mismatch("a list, such as [a, b]");
    }
    List<T> read = new ArrayList<>();
    for (int i = 0; i < value.size(); i++) {
      String item = path + "[" + i + "]";
      read.add(
          reader.apply(
              new ConfigNode(value.get(i), source, pointer.appendIndex(i), item, secrets)));
    }
    return List.copyOf(read);
  }

  /** A list's items; none if this is absent. */
  public List<ConfigNode> items() {
    return list(item -> item);
  }

  /** A scalar as it was typed, so {@code off} and {@code 1.10} are text. It may be empty. */
  public String anyText() {
    return scalar("text");
  }

  /** Text that is not blank, and is what it looks like. */
  public String text() {
    String text = anyText();
    if (text.isBlank()) {
      throw error("is empty; expected text");
    }
    String slip = Pasted.inValue(text);
    if (slip != null) {
      throw error(slip);
    }
    return text;
  }

  public String text(String fallback) {
    return present() ? text() : fallback;
  }

  /** Text that is masked wherever the entry is shown, logged or audited. */
  public String secret() {
    return conceal(text().strip());
  }

  /** Has a text masked that is part of this value, or follows from it. */
  public String conceal(String secret) {
    secrets.add(secret);
    return secret;
  }

  /** What was read as secret from this tree so far. */
  public Set<String> secrets() {
    return Set.copyOf(secrets);
  }

  /** The same value, with an empty record of secrets. */
  public ConfigNode afresh() {
    return new ConfigNode(value, source, pointer, path, new HashSet<>());
  }

  public boolean flag(boolean fallback) {
    return switch (present() ? word("true or false").toLowerCase(Locale.ROOT) : "" + fallback) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw expected("true or false");
    };
  }

  public int number(int min, int max, int fallback) {
    if (!present()) {
      return fallback;
    }
    String wanted = "a whole number from " + min + " to " + max;
    String word = word(wanted);
    if (!word.matches("-?\\d{1,10}") || Long.parseLong(word) < min || Long.parseLong(word) > max) {
      throw expected(wanted);
    }
    return Integer.parseInt(word);
  }

  public Duration duration(Duration min, Duration max) {
    String wanted =
        "a time with its unit, from " + Durations.format(min) + " to " + Durations.format(max);
    Duration duration = Durations.parse(word(wanted));
    if (duration == null || duration.compareTo(min) < 0 || duration.compareTo(max) > 0) {
      throw expected(wanted);
    }
    return duration;
  }

  public Duration duration(Duration min, Duration max, Duration fallback) {
    return present() ? duration(min, max) : fallback;
  }

  /** An absolute {@code http} or {@code https} address. A message never quotes it. */
  public URI url() {
    String wanted = "expected an address that starts with http:// or https://";
    try {
      URI url = new URI(withEncodedQuery(text().strip()));
      if (url.getRawAuthority() == null || !String.valueOf(url.getScheme()).matches("https?")) {
        throw error(wanted);
      }
      if (!url.getRawAuthority().matches("(.*@)?(\\[.+]|[\\w.-]+)(:\\d{0,5})?")) {
        throw error(wanted + " (its host or port is not valid)");
      }
      return url;
    } catch (URISyntaxException e) {
      throw error(wanted + " (" + e.getReason().toLowerCase(Locale.ROOT) + ")");
    }
  }

  /**
   * Clients take a query as it is typed, with JSON in it for instance, and {@link URI} does not.
   */
  private static String withEncodedQuery(String url) {
    int query = url.indexOf('?') + 1;
    return query == 0
        ? url
        : url.substring(0, query)
            + Pattern.compile("[ \"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})")
                .matcher(url.substring(query))
                .replaceAll(odd -> "%%%02X".formatted((int) odd.group().charAt(0)));
  }

  /** One of these words, in any letter case. */
  public String oneOf(String... words) {
    return choice(Arrays.asList(words));
  }

  /** For a key with two values: whether it is {@code word} and not {@code fallback}. */
  public boolean is(String word, String fallback) {
    return present() && oneOf(fallback, word).equals(word);
  }

  /** The choice whose {@code toString} is this value, in any letter case. */
  public <T> T choice(Collection<T> choices) {
    List<String> words = choices.stream().map(ConfigNode::spelling).toList();
    String word = word("one of " + String.join(", ", words));
    for (T choice : choices) {
      if (choice.toString().equalsIgnoreCase(word)) {
        return choice;
      }
    }
    throw error("unknown value " + quoted() + "; " + Spelling.advice(word, words));
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    return choice(Arrays.asList(type.getEnumConstants()));
  }

  public <E extends Enum<E>> E choice(E fallback) {
    return present() ? choice(fallback.getDeclaringClass()) : fallback;
  }

  /** The name of something defined elsewhere, such as a "user". */
  public String reference(String what, Collection<String> known) {
    String name = text();
    if (!known.contains(name)) {
      // A caller of the API may have no right to learn which names exist.
      String advice = source.file() == null ? "" : "; " + Spelling.advice(name, known);
      throw error("no " + what + " is named " + quoted() + advice);
    }
    return name;
  }

  /** The file's name and the line, such as {@code toolgate.yaml:12}; null if no line is known. */
  public @Nullable String line() {
    Integer line = source.lines().get(pointer);
    return line == null || source.file() == null ? null : source.file().getFileName() + ":" + line;
  }

  /** The number of the line on which a value inside this one stands; null if none is known. */
  public @Nullable Integer lineOf(JsonPointer inside) {
    return source.lines().get(pointer.append(inside));
  }

  /** The file, line and key. */
  public String place() {
    String place = source.place(pointer);
    return place.isEmpty() || path.isEmpty() ? place + path : place + ": " + path;
  }

  public ConfigException error(String problem) {
    return new ConfigException(place() + ": " + problem, pointer, problem);
  }

  /** An error that quotes this value. Not for secrets. */
  public ConfigException expected(String wanted) {
    return error("expected " + wanted + ", not " + quoted());
  }

  private static String spelling(Object choice) {
    String word = choice.toString();
    return word.equals(word.toUpperCase(Locale.ROOT)) ? word.toLowerCase(Locale.ROOT) : word;
  }

  private String quoted() {
    return source.expanded().contains(pointer)
        ? "(the variable's value)"
        : Spelling.quote(value.asText());
  }

  private String word(String wanted) {
    return scalar(wanted).strip();
  }

  private String scalar(String wanted) {
    if (!present() || !value.isValueNode()) {
      throw mismatch(wanted);
    }
    return value.asText();
  }

  private void requireMapping() {
    if (present() && !value.isObject()) {
      throw mismatch("keys with values, such as {key: value}");
    }
  }

  private ConfigException mismatch(String wanted) {
    if (!present()) {
      return error("is missing; expected " + wanted);
    }
    String found = value.isArray() ? "a list" : value.isObject() ? "a mapping" : "a single value";
    return error("expected " + wanted + ", not " + found);
  }

  private ConfigNode child(String key) {
    JsonNode child = value.has(key) ? value.get(key) : MissingNode.getInstance();
    return new ConfigNode(child, source, pointer.appendProperty(key), join(path, key), secrets);
  }

  static String join(String path, String key) {
    // A slip at a key's colon makes its value, which may be a secret, part of the key.
    boolean holdsValue = key.indexOf(':') > 1 || (key.contains(" ") && !key.matches("[/~].*|.:.*"));
    String name = holdsValue ? Spelling.quote(key) : key;
    return path.isEmpty() ? name : path + "." + name;
  }
}
