package dev.toolgate.config;

import static dev.toolgate.config.Samples.object;
import static dev.toolgate.config.Samples.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredEntriesTest {
  private static Map<Section, Map<String, ObjectNode>> stored(String yaml) {
    Map<Section, Map<String, ObjectNode>> stored = new EnumMap<>(Section.class);
    for (Section section : Section.values()) {
      Map<String, ObjectNode> entries = new HashMap<>();
      object(yaml)
          .path(section.key())
          .forEachEntry((name, entry) -> entries.put(name, (ObjectNode) entry));
      stored.put(section, entries);
    }
    return stored;
  }

  @Test
  void storedEntriesAreNeverExpandedAndTheFileWins() {
    Config config =
        parse("mcpServers: {a: {command: file}}")
            .with(
                stored("mcpServers: {a: {command: api}, b: {command: x, args: ['${API_TOKEN}']}}"));
    assertThat(config.servers().get("a").command()).isEqualTo("file");
    assertThat(config.servers().get("b").args()).containsExactly("${API_TOKEN}");
    assertThat(config.inFile(Section.SERVERS, "b")).isFalse();
    assertThat(config.with(Map.of()).servers()).containsOnlyKeys("a");
  }

  @Test
  void whatCannotWorkIsLeftOutWithAllThatNeedsIt() {
    Config config =
        parse("")
            .with(
                stored(
                    "users: {a: {role: gone}, b: {}}\npolicies: {bad: {mode: x}}\n"
                        + "connections: {c: {user: a}, d: {user: b, policy: bad}, e: {user: b}}"));
    assertThat(config.users()).containsOnlyKeys("b");
    assertThat(config.connections()).containsOnlyKeys("e");
    assertThat(config.entry(Section.CONNECTIONS, "c")).isEqualTo(object("user: a"));
    assertThat(config.warnings()).hasSize(4).allMatch(text -> text.endsWith("left out)"));
  }

  @Test
  void aGroupWhoseMembersAreGoneStillGuardsItsServer() {
    Config config =
        parse("mcpServers: {vault: {command: x}}")
            .with(stored("groups: {g: {members: [gone], servers: [vault]}}"));
    assertThat(config.groups().get("g").servers()).containsExactly("vault");
    assertThat(config.warnings()).singleElement().asString().contains("gone");
  }

  @Test
  void aFileWithoutUsersMayNameOneThatIsStored() {
    Config file = parse("connections: {c: {user: owner}}");
    assertThat(file.with(Map.of()).connections()).isEmpty();
    assertThat(file.with(stored("users: {owner: {role: owner}}")).connections())
        .containsOnlyKeys("c");
  }

  @Test
  void aClientsTokenInTheFileNeverSignsInAsAStoredUser() {
    Config config =
        parse("connections: {c: {user: a, token: 0123456789abcdef}}")
            .with(stored("users: {a: {}, b: {role: owner, token: 0123456789abcdef}}"));
    assertThat(config.users()).containsOnlyKeys("a");
    assertThat(config.connections()).containsOnlyKeys("c");
  }

  @Test
  void anUnchangedPolicyIsNotCompiledAgain() {
    Config first = parse("policies: {f: {}}").with(stored("policies: {same: {}, edited: {}}"));
    Config second = first.with(stored("policies: {same: {}, edited: {mode: plan}}"));
    assertThat(second.policies().get("f")).isSameAs(first.policies().get("f"));
    assertThat(second.policies().get("same")).isSameAs(first.policies().get("same"));
    assertThat(second.policies().get("edited").digest())
        .isNotEqualTo(first.policies().get("edited").digest());
  }

  @Test
  void inputIsCheckedAgainstTheWholeConfiguration() {
    Config config = parse("").with(stored("users: {a: {token: 0123456789abcdef}}"));
    config.validate(Section.USERS, "a", object("{token: 0123456789abcdef, role: admin}"));
    config.validate(Section.CONNECTIONS, "c", object("{user: a, servers: null}"));
    assertThatThrownBy(() -> config.validate(Section.USERS, "b", object("token: 0123456789abcdef")))
        .hasMessage("users.b.token: is already used; each needs its own token");
    assertThatThrownBy(() -> config.validate(Section.GROUPS, "g", object("servers: [x]")))
        .hasMessageContaining("no server is named");
    assertThatThrownBy(() -> config.validate(Section.POLICIES, "full", object("{}")))
        .hasMessageContaining("built in");
    assertThatThrownBy(
            () ->
                config.validate(Section.SERVERS, "s", object("{command: x, env: {A: '********'}}")))
        .hasMessageContaining("give the secret");
  }
}
