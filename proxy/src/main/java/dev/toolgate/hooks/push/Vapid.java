package dev.toolgate.hooks.push;

import com.interaso.webpush.VapidKeys;
import com.interaso.webpush.WebPush;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Sealer;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Who the gateway is to push services (RFC 8292): a key pair, made on first use and sealed. */
@Singleton
public final class Vapid {
  private static final String PURPOSE = "push key";

  private static final int TOKEN_SECONDS = 12 * 3600;
  private static final Duration TOKEN_REUSE = Duration.ofHours(6);

  private record Token(String text, Instant made) {}

  private final Map<String, Token> tokens = new HashMap<>();
  private final Database database;
  private final Sealer sealer;
  private final Settings settings;
  private volatile @Nullable VapidKeys keys;

  Vapid(Database database, Sealer sealer, Settings settings) {
    this.database = database;
    this.sealer = sealer;
    this.settings = settings;
  }

  /** What a browser subscribes with. */
  String publicKey() {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(keys().getApplicationServerKey());
  }

  WebPush sender(HookConfig.Push hook) {
    URI site = settings.current().publicUrl();
    String fallback =
        site.getScheme().equals("https") ? site.toString() : "mailto:toolgate@localhost";
    return new WebPush(Objects.requireNonNullElse(hook.contact(), fallback), keys());
  }

  /**
   * Apple asks for a new token at most once an hour. The library dates it by the system's clock.
   */
  synchronized String token(WebPush sender, String origin) {
    Instant now = Instant.now();
    tokens.values().removeIf(token -> token.made().plus(TOKEN_REUSE).isBefore(now));
    return tokens
        .computeIfAbsent(
            sender.getSubject() + " " + origin,
            unused -> new Token(sender.getToken(origin, TOKEN_SECONDS), now))
        .text();
  }

  private VapidKeys keys() {
    VapidKeys known = keys;
    if (known == null) {
      String sealed = database.write(this::storedOrNew);
      String[] pair = Objects.requireNonNull(sealer.open(PURPOSE, sealed)).split(" ", -1);
      known = VapidKeys.create(pair[0], pair[1]);
      keys = known;
    }
    return known;
  }

  private String storedOrNew(Handle handle) {
    String sealed =
        handle.select("SELECT sealed FROM push_key").mapTo(String.class).findFirst().orElse(null);
    if (sealed == null) {
      VapidKeys fresh = VapidKeys.generate();
      sealed = sealer.seal(PURPOSE, fresh.getX509PublicKey() + " " + fresh.getPkcs8PrivateKey());
      handle.execute("INSERT INTO push_key VALUES (?)", sealed);
    }
    return sealed;
  }
}
