package dev.toolgate.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;

/** Masks secrets: those of well-known forms, and every one in the configuration. */
@Singleton
public final class Redactor {
  private volatile KnownSecrets known;

  public Redactor(Settings settings) {
    known = new KnownSecrets(settings.current().secrets());
    settings.listen(config -> known = new KnownSecrets(config.secrets()));
  }

  public String mask(String text) {
    return Secrets.mask(known.mask(text));
  }

  /** Returns the same tree if it is clean, and else a copy. */
  public JsonNode mask(JsonNode json) {
    return Secrets.mask(known.rewrite(json));
  }
}
