package dev.toolgate.access.account;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.credential.AuthenticatorOffer;
import dev.toolgate.api.Bodies;
import dev.toolgate.json.Json;
import org.jspecify.annotations.Nullable;

/** What the two controllers' bodies have in common. */
final class AccountBodies {
  private AccountBodies() {}

  static ObjectNode offer(String user, @Nullable AuthenticatorOffer offer) {
    ObjectNode json = Json.object().put("user", user);
    return offer == null
        ? json
        : json.put("secret", offer.secret()).put("uri", offer.uri()).put("ticket", offer.ticket());
  }

  static String text(ObjectNode body, String key) {
    return requireNonNullElse(Bodies.text(body, key), "");
  }
}
