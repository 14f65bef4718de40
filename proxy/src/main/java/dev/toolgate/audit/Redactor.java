package dev.toolgate.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.stream.Collectors;

/** Masks secrets: those of well-known forms, and every one in the configuration. */
@Singleton
public final class Redactor {
  /** A shorter secret may be an ordinary word too, such as a database's name. */
  private static final int SHORTEST_IN_RESULTS = 12;

  private volatile KnownSecrets known = new KnownSecrets(Set.of());
  private volatile KnownSecrets distinctive = known;

  public Redactor(Settings settings) {
    learn(settings.current().secrets());
    settings.listen(config -> learn(config.secrets()));
  }

  private void learn(Set<String> secrets) {
    known = new KnownSecrets(secrets);
    distinctive =
        new KnownSecrets(
            secrets.stream()
                .filter(secret -> secret.length() >= SHORTEST_IN_RESULTS)
                .collect(Collectors.toSet()));
  }

  /** Masks less than {@link #mask} does, since the agent has to work with a result. */
  public ObjectNode redactResult(ObjectNode result) {
    return Secrets.redactResult((ObjectNode) distinctive.rewrite(result));
  }

  public String mask(String text) {
    return Secrets.mask(known.mask(text));
  }

  /** Returns the same tree if it is clean, and else a copy. */
  public JsonNode mask(JsonNode json) {
    return Secrets.mask(known.rewrite(json));
  }
}
