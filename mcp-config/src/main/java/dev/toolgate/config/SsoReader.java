package dev.toolgate.config;

import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import dev.toolgate.policy.text.DataFile;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads {@code sso}. */
final class SsoReader {
  private static final String PROVIDERS = "sso-providers.yaml";

  private SsoReader() {}

  static SsoConfig read(ConfigNode sso, Set<String> customRoles, Set<String> groups) {
    sso.only(
        "issuer",
        "clientId",
        "clientSecret",
        "name",
        "scopes",
        "groupsClaim",
        "roles",
        "groups",
        "allowedDomains",
        "secondFactor",
        "checkEvery");
    URI issuer = sso.get("issuer").url();
    if (!issuer
            .toString()
            .matches(
                "(https://[^/?#@]+|http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?)(/[^?#]*)?")
        || issuer.getPath().contains("/.well-known/")) {
      throw sso.get("issuer")
          .error("expected the provider's https address, without /.well-known/ or a query");
    }
    ConfigNode known =
        Document.yaml(Path.of(PROVIDERS), DataFile.text(SsoReader.class, PROVIDERS), Map.of())
            .get(issuer.getAuthority());
    List<String> domains = sso.get("allowedDomains").limit(list -> list.list(SsoReader::domain));
    if (domains == null && known.get("public").flag(false)) {
      throw sso.get("allowedDomains")
          .error(
              "is missing; anybody can have an account at this provider, so list your own domains");
    }
    Map<String, String> roles = sso.get("roles").map(role -> role(role, customRoles));
    if (roles.isEmpty() && !sso.get("roles").json().isMissingNode()) {
      throw sso.get("roles")
          .error(
              "is empty; give a role for each of the provider's groups that may sign in, or remove the key");
    }
    return new SsoConfig(
        issuer.toString(),
        sso.get("clientId").text().strip(),
        sso.get("clientSecret").optional(ConfigNode::secret),
        sso.get("name").text(issuer.getAuthority()),
        sso.get("scopes").limit(list -> list.list(ConfigNode::text)),
        sso.get("groupsClaim").text("groups"),
        roles,
        // A file that lists no groups leaves them to the console.
        sso.get("groups")
            .map(group -> groups.isEmpty() ? group.text() : group.reference("group", groups)),
        domains,
        sso.get("secondFactor").flag(false),
        sso.get("checkEvery")
            .duration(Duration.ofMinutes(1), Duration.ofHours(12), Duration.ofMinutes(10)),
        new SsoConfig.Quirks(
            known.get("offline").present()
                ? known.get("offline").map(ConfigNode::text)
                : Map.of("prompt", "consent"),
            known.get("verified").text("email_verified"),
            known.get("domain").optional(ConfigNode::text)));
  }

  /**
   * The groups with the provider's people in them. In a group that it fills, only the provider says
   * which of its people belong.
   */
  static Map<String, GroupConfig> filled(
      Map<String, GroupConfig> groups, SsoConfig sso, Map<String, UserConfig> users) {
    Map<String, GroupConfig> all = new LinkedHashMap<>(groups);
    for (String name : Set.copyOf(sso.groups().values())) {
      GroupConfig group = groups.get(name);
      if (group != null) {
        Set<String> members = new LinkedHashSet<>(group.members());
        for (UserConfig user : users.values()) {
          UserConfig.Provided provided = user.sso();
          if (provided != null) {
            members.remove(user.name());
            if (provided.groups().stream().map(sso.groups()::get).anyMatch(name::equals)) {
              members.add(user.name());
            }
          }
        }
        all.put(name, new GroupConfig(name, Collections.unmodifiableSet(members), group.servers()));
      }
    }
    return Collections.unmodifiableMap(all);
  }

  private static String role(ConfigNode role, Set<String> custom) {
    if (role.text().equals("owner")) {
      throw role.error(
          "an owner is always a local user, so that someone can get in without the provider; use admin");
    }
    return role.reference(
        "role",
        Stream.concat(
                UserConfig.BUILT_IN_ROLES.stream().filter(name -> !name.equals("owner")),
                custom.stream())
            .toList());
  }

  private static String domain(ConfigNode node) {
    String domain = node.text().strip().toLowerCase(Locale.ROOT);
    if (!domain.matches("[^\\s@*/]+")) {
      throw node.expected("a whole domain, such as example.com");
    }
    return domain;
  }
}
