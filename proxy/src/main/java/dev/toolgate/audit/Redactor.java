package dev.toolgate.audit;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.Config;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.TemplateText;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.guardian.screen.KnownSecrets;
import dev.toolgate.guardian.screen.Secret;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.secrets.SecretValues;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Masks secrets: those of well-known forms, and those that Toolgate holds itself. */
@Singleton
public final class Redactor {
  /** What stands in the place of a secret that Toolgate holds. */
  public static final String MASK = "[secret]";

  /** A shorter secret may be an ordinary word too, such as a database's name. */
  private static final int SHORTEST_IN_RESULTS = 12;

  private static final int MOST_TOKENS = 10_000;

  /**
   * What a user's secret must look like to be masked for everyone: one word that is long or mixes
   * letters and digits. Otherwise any member could blank words in others' results, or a command
   * before its approver, by storing that as a secret.
   */
  private static final Pattern LIKE_A_TOKEN =
      Pattern.compile("(?![/~.])(?=.{12}|(?=.*\\d)(?=.*\\p{L}).{6})[^\\s;|&<>`$()]+");

  /** A word with letters and digits, such as the token in {@code Bearer a1b2c3}. */
  private static final Pattern MIXED_WORD =
      Pattern.compile("(?<![\\w+=-])(?=[\\w+=-]*\\d)(?=[\\w+=-]*\\p{Alpha})[\\w+=-]{6,}");

  private final Set<Secret> tokens = new LinkedHashSet<>();
  private final Map<String, List<Secret>> usersTokens = new HashMap<>();
  private final Map<String, List<Secret>> usersOthers = new ConcurrentHashMap<>();
  private List<Secret> configured = List.of();
  private List<Secret> distinctive = List.of();

  private volatile KnownSecrets known = KnownSecrets.NONE;
  private volatile KnownSecrets inResults = KnownSecrets.NONE;

  public Redactor(Settings settings) {
    learn(settings.current());
    settings.listen(this::learn);
  }

  private synchronized void learn(Config config) {
    configured = config.secrets().stream().map(Secret::of).toList();
    List<Secret> found = new ArrayList<>();
    configured.stream()
        .filter(secret -> secret.value().length() >= SHORTEST_IN_RESULTS)
        .forEach(found::add);
    for (ServerConfig server : config.servers().values()) {
      for (Map<String, String> pairs : List.of(server.env(), server.headers())) {
        pairs.forEach(
            (name, value) ->
                SecretValues.inSetting(name, TemplateText.literalParts(value).get(0), found::add));
      }
    }
    distinctive = found;
    rebuild();
  }

  /** From now on masks a token that a server is given, and that the configuration does not hold. */
  public synchronized void remember(String token) {
    if (keep(Secret.of(token))) {
      rebuild();
    }
  }

  /** Takes all the secrets that these users now have for servers. */
  public synchronized void holdForUsers(Map<String, List<String>> byUser) {
    byUser.forEach(
        (user, values) -> {
          Map<Boolean, List<Secret>> likeTokens =
              values.stream()
                  .flatMap(Redactor::withItsTokens)
                  .map(Secret::of)
                  .collect(
                      Collectors.partitioningBy(
                          secret -> LIKE_A_TOKEN.matcher(secret.value()).matches()));
          List<Secret> now = likeTokens.getOrDefault(true, List.of());
          // A replaced one may still be valid, and in the answer to a call that is under way.
          requireNonNullElse(usersTokens.put(user, now), List.<Secret>of()).stream()
              .filter(earlier -> !now.contains(earlier))
              .forEach(this::keep);
          usersOthers.put(user, likeTokens.getOrDefault(false, List.of()));
        });
    if (!byUser.isEmpty()) {
      rebuild();
    }
  }

  private static Stream<String> withItsTokens(String value) {
    return LIKE_A_TOKEN.matcher(value).matches()
        ? Stream.of(value)
        : Stream.concat(
            Stream.of(value), MIXED_WORD.matcher(value).results().map(MatchResult::group));
  }

  /** Masks those of a user's secrets that are masked for that user alone. */
  public UnaryOperator<String> maskerFor(String user) {
    List<Secret> own = usersOthers.getOrDefault(user, List.of());
    return own.isEmpty() ? UnaryOperator.identity() : new KnownSecrets(own, MASK)::mask;
  }

  /** The same for a server's message. Returns the same tree if it is clean. */
  public ObjectNode redactFor(String user, ObjectNode message) {
    return usersOthers.getOrDefault(user, List.of()).isEmpty()
        ? message
        : Secrets.redactResult(message, maskerFor(user));
  }

  /** Returns whether the token is new. */
  private boolean keep(Secret token) {
    boolean isNew = !tokens.remove(token);
    tokens.add(token);
    if (tokens.size() > MOST_TOKENS) {
      tokens.remove(tokens.iterator().next());
    }
    return isNew;
  }

  private void rebuild() {
    List<Secret> given =
        Stream.concat(tokens.stream(), usersTokens.values().stream().flatMap(List::stream))
            .toList();
    known = new KnownSecrets(Stream.concat(configured.stream(), given.stream()).toList(), MASK);
    inResults =
        new KnownSecrets(Stream.concat(distinctive.stream(), given.stream()).toList(), MASK);
  }

  /**
   * More sparing than {@link #mask}, since the agent has to work with a result.
   *
   * @param workspace masks the secrets of the server's workspace
   */
  public ObjectNode redactResult(ObjectNode result, UnaryOperator<String> workspace) {
    KnownSecrets own = inResults;
    return Secrets.redactResult(result, text -> workspace.apply(own.mask(text)));
  }

  /** Masks only the secrets that Toolgate holds. */
  public String maskOwn(String text) {
    return known.mask(text);
  }

  public String mask(String text) {
    return Secrets.mask(known.mask(text));
  }

  /** Masks a call's arguments. Returns the same tree if it is clean, and else a copy. */
  public JsonNode arguments(JsonNode arguments, CallMask call) {
    return call.arguments(known.rewrite(arguments));
  }

  /** The same for what Toolgate has made of a call, such as its facts. */
  public JsonNode derived(JsonNode json, CallMask call) {
    return call.derived(known.rewrite(json));
  }
}
