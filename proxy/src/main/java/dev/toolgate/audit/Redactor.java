package dev.toolgate.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.Config;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.guardian.screen.KnownSecrets;
import dev.toolgate.guardian.screen.Secret;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.secrets.SecretValues;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Masks secrets: those of well-known forms, and those that Toolgate holds itself. */
@Singleton
public final class Redactor {
  /** What stands in the place of a secret that Toolgate holds. */
  public static final String MASK = "[secret]";

  /** A shorter secret may be an ordinary word too, such as a database's name. */
  private static final int SHORTEST_IN_RESULTS = 12;

  private static final int MOST_TOKENS = 1_000;

  private final Set<Secret> tokens = new LinkedHashSet<>();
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
      server.env().forEach((name, value) -> SecretValues.inSetting(name, value, found::add));
      server.headers().forEach((name, value) -> SecretValues.inSetting(name, value, found::add));
    }
    distinctive = found;
    rebuild();
  }

  /** From now on masks a token that a server is given, and that the configuration does not hold. */
  public synchronized void remember(String token) {
    Secret secret = Secret.of(token);
    boolean isNew = !tokens.remove(secret);
    tokens.add(secret);
    if (tokens.size() > MOST_TOKENS) {
      tokens.remove(tokens.iterator().next());
    }
    if (isNew) {
      rebuild();
    }
  }

  private void rebuild() {
    known = new KnownSecrets(Stream.concat(configured.stream(), tokens.stream()).toList(), MASK);
    inResults =
        new KnownSecrets(Stream.concat(distinctive.stream(), tokens.stream()).toList(), MASK);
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
