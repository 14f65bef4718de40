package dev.toolgate.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class FewMembersTest {
  @Test
  void aParsedObjectBehavesAsJacksonsOwn() {
    Random random = new Random(1);
    for (int members = 0; members < 3 * FewMembers.MOST; members++) {
      ObjectNode own = Json.object();
      for (int n = 0; n < members; n++) {
        own.put("k" + n, n);
      }
      ObjectNode parsed = Json.readObject(Json.text(own));
      for (int step = 0; step < 100; step++) {
        Function<ObjectNode, Object> change = change(random);
        assertThat(change.apply(parsed)).isEqualTo(change.apply(own));
        assertThat(Json.text(parsed)).isEqualTo(Json.text(own));
        assertThat(parsed.valueStream().toList()).isEqualTo(own.valueStream().toList());
        assertThat((Object) own).isEqualTo(parsed).hasSameHashCodeAs(parsed);
      }
    }
  }

  private static Function<ObjectNode, Object> change(Random random) {
    String key = "k" + random.nextInt(16);
    JsonNode value = IntNode.valueOf(random.nextInt(16));
    return switch (random.nextInt(8)) {
      case 0 -> object -> object.remove(key);
      case 1 -> object -> object.remove(List.of(key, "k0"));
      case 2 -> object -> object.removeIf(value::equals);
      case 3 -> object -> object.get(key);
      case 4 -> object -> object.putIfAbsent(key, value);
      case 5 ->
          object ->
              object.properties().stream().limit(1).map(first -> first.setValue(value)).toList();
      default -> object -> object.replace(key, value);
    };
  }
}
