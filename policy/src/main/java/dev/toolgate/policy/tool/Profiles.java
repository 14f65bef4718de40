package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The shipped descriptions of well-known servers, and how a server's entry selects one. */
public final class Profiles {
  private static final JsonNode INDEX = ToolData.read("servers.json");
  private static final JsonNode SERVERS = INDEX.required("profiles");
  private static final Set<String> LAUNCHERS = ToolData.strings(INDEX.required("launchers"));
  private static final Set<String> FLAGS = ToolData.strings(INDEX.required("flagsWithoutValue"));
  private static final Set<String> REGISTRIES = ToolData.strings(INDEX.required("imagePrefixes"));
  private static final Pattern SPACES = Pattern.compile("\\s+");
  private static final Pattern EXTENSION = Pattern.compile("\\.(exe|cmd|bat)$");
  private static final Pattern VERSION = Pattern.compile("(?<=[^/])(@|==|>=|~=|:)[^/]*$");
  private static final Pattern NUMBER = Pattern.compile("[0-9.]+$");
  private static final Map<String, Profile> LOADED = new ConcurrentHashMap<>();

  private Profiles() {}

  public static Set<String> names() {
    Set<String> names = new TreeSet<>();
    SERVERS.fieldNames().forEachRemaining(names::add);
    return Collections.unmodifiableSet(names);
  }

  /**
   * Whether the server takes a relative path from the directories that it is given as arguments.
   */
  public static boolean servesItsArguments(String name) {
    return SERVERS.path(name).path("servesItsArguments").booleanValue();
  }

  static Profile get(String name) {
    if (!SERVERS.has(name)) {
      throw new IllegalArgumentException(
          "unknown profile \"" + name + "\"; expected one of " + String.join(", ", names()));
    }
    return LOADED.computeIfAbsent(
        name, key -> new Profile(ToolData.read("profiles/" + key + ".json")));
  }

  /**
   * The profile for the package, script, image or URL that an entry runs. Only the word that says
   * what runs counts, so a directory that is named after a server selects nothing.
   */
  public static @Nullable String recognise(
      @Nullable String command, List<String> args, @Nullable String url) {
    if (command == null) {
      return url == null ? null : byUrl(url.toLowerCase(Locale.ROOT));
    }
    List<String> words = new ArrayList<>(List.of(command));
    for (String arg : args) {
      boolean script = Set.of("-c", "-lc", "/c").contains(words.get(words.size() - 1));
      words.addAll(script ? List.of(SPACES.split(arg.strip(), -1)) : List.of(arg));
    }
    boolean hostFollows = false;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i).toLowerCase(Locale.ROOT).replace('\\', '/');
      word = EXTENSION.matcher(word).replaceFirst("");
      String program = withoutVersion(word.substring(word.lastIndexOf('/') + 1));
      if (word.startsWith("-")) {
        boolean valueFollows = !word.contains("=") && !FLAGS.contains(word);
        i += valueFollows || (hostFollows && word.equals("-i")) ? 1 : 0;
      } else if (hostFollows) {
        hostFollows = false;
      } else if (LAUNCHERS.contains(word)
          || LAUNCHERS.contains(NUMBER.matcher(program).replaceFirst(""))) {
        hostFollows = program.equals("ssh");
      } else if (!isAssignment(word)) {
        return word.contains("://") ? byUrl(word) : byProgram(word, program, i == 0);
      }
    }
    return null;
  }

  private static boolean isAssignment(String word) {
    int equals = word.indexOf('=');
    return equals > 0
        && word.chars().limit(equals).allMatch(Character::isJavaIdentifierPart)
        && !word.startsWith("==", equals);
  }

  private static @Nullable String byProgram(String word, String program, boolean isCommand) {
    String name = withoutVersion(word.replaceFirst("@sha256:.*", ""));
    boolean executable = isCommand || name.equals(program) || word.contains("bin/" + program);
    int installed = word.lastIndexOf("node_modules/");
    String script = installed < 0 ? "" : word.substring(installed + "node_modules/".length()) + "/";
    String found = find("packages", known -> name.equals(known) || script.startsWith(known + "/"));
    found = found != null || !executable ? found : find("programs", program::equals);
    found = found != null ? found : find("scripts", known -> ("/" + word).endsWith("/" + known));
    return found != null
        ? found
        : find("images", known -> REGISTRIES.stream().anyMatch(at -> name.equals(at + known)));
  }

  private static @Nullable String byUrl(String url) {
    return find("urls", known -> (url.replace('?', '/') + "/").startsWith(known + "/"));
  }

  private static String withoutVersion(String word) {
    return VERSION.matcher(word).replaceFirst("");
  }

  private static @Nullable String find(String key, Predicate<String> matches) {
    for (Map.Entry<String, JsonNode> server : SERVERS.properties()) {
      if (ToolData.strings(server.getValue().path(key)).stream().anyMatch(matches)) {
        return server.getKey();
      }
    }
    return null;
  }
}
