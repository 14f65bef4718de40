package dev.toolgate.config;

import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.policy.model.ToolKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the entries of {@code users}, {@code connections}, {@code groups} and {@code roles}. */
final class PeopleReader {

  private static final int SHORTEST_TOKEN = 16;

  private PeopleReader() {}

  static UserConfig user(String name, ConfigNode entry, boolean stored) {
    List<String> keys =
        new ArrayList<>(
            List.of("role", "token", "tokenHash", "totpSecret", "email", "policies", "disabled"));
    if (stored) {
      keys.add("sso");
    }
    entry.only(keys.toArray(String[]::new));
    String token = entry.get("token").optional(PeopleReader::token);
    return new UserConfig(
        name,
        entry.get("role").text("member"),
        token,
        tokenHash(entry, token),
        entry.get("totpSecret").optional(PeopleReader::totpSecret),
        entry.get("email").optional(PeopleReader::email),
        set(entry.get("policies"), ConfigNode::text),
        entry.get("disabled").flag(false),
        entry
            .get("sso")
            .optional(
                sso ->
                    new UserConfig.Provided(
                        sso.get("issuer").text(),
                        set(sso.get("groups"), ConfigNode::anyText),
                        sso.get("lapsed").flag(false))));
  }

  static ConnectionConfig connection(
      String name, ConfigNode entry, Locations locations, boolean stored) {
    List<String> keys =
        new ArrayList<>(
            List.of(
                "user",
                "token",
                "tokenHash",
                "policy",
                "workspace",
                "servers",
                "scopes",
                "channel"));
    if (stored) {
      keys.addAll(List.of("id", "selfMade", "client"));
    }
    entry.only(keys.toArray(String[]::new));
    String token = entry.get("token").optional(PeopleReader::token);
    return new ConnectionConfig(
        name,
        entry.get("user").text(),
        token,
        tokenHash(entry, token),
        entry.get("policy").text("default"),
        entry.get("workspace").optional(locations::judged),
        entry.get("servers").limit(servers -> set(servers, ConfigNode::text)),
        entry.get("scopes").limit(scopes -> set(scopes, scope -> scope.choice(ToolKind.class))),
        entry.get("channel").optional(ConfigNode::text),
        entry.get("id").optional(ConfigNode::text),
        entry.get("selfMade").flag(false),
        entry.get("client").optional(ConfigNode::anyText));
  }

  static GroupConfig group(String name, ConfigNode entry) {
    entry.only("members", "servers");
    return new GroupConfig(
        name,
        set(entry.get("members"), ConfigNode::text),
        set(entry.get("servers"), ConfigNode::text));
  }

  /** A list of permissions, or the same under {@code permissions}, as the API takes it. */
  static Set<Permission> role(String name, ConfigNode entry) {
    if (UserConfig.BUILT_IN_ROLES.contains(name)) {
      throw entry.error("is a built-in role; choose another name");
    }
    ConfigNode list =
        entry.json().isObject() ? entry.only("permissions").get("permissions") : entry;
    return set(list, permission -> permission.choice(Permission.class));
  }

  static String strongSecret(ConfigNode node) {
    String secret = node.secret();
    if (secret.length() < SHORTEST_TOKEN) {
      throw node.error(
          "is too short; expected at least %d characters, such as from: openssl rand -hex 32"
              .formatted(SHORTEST_TOKEN));
    }
    return secret;
  }

  private static <T> Set<T> set(ConfigNode list, Function<ConfigNode, T> reader) {
    return Collections.unmodifiableSet(new LinkedHashSet<>(list.list(reader)));
  }

  private static String token(ConfigNode node) {
    String token = strongSecret(node);
    if (!token.matches("[!-~]+")) {
      throw node.error("expected only ASCII letters, digits and punctuation, with no spaces");
    }
    return token;
  }

  private static @Nullable String tokenHash(ConfigNode entry, @Nullable String token) {
    ConfigNode hash = entry.get("tokenHash");
    if (!hash.present()) {
      return token == null ? null : Digest.of(token);
    }
    if (token != null) {
      throw hash.error("expected either token or tokenHash");
    }
    if (!hash.secret().matches("\\p{XDigit}{64}")) {
      throw hash.error("expected a token's SHA-256 as 64 hex digits");
    }
    return hash.secret().toLowerCase(Locale.ROOT);
  }

  /** Authenticators show a key in lower case and in groups. */
  private static String totpSecret(ConfigNode node) {
    String key = node.secret().replaceAll("[\\s-]|=+$", "").toUpperCase(Locale.ROOT);
    if (!key.matches("[A-Z2-7]{16,}")) {
      throw node.error("expected an authenticator key: at least 16 base32 characters (A-Z, 2-7)");
    }
    return node.conceal(key);
  }

  private static String email(ConfigNode node) {
    String address = node.text().strip();
    if (!address.matches("[^\\s@<>,;\\p{Cntrl}]+@[^\\s@<>,;\\p{Cntrl}]+")) {
      throw node.expected("an address such as name@example.com");
    }
    return address;
  }
}
