package dev.toolgate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.model.Part;
import org.junit.jupiter.api.Test;

class UnknownWordsTest {
  @Test
  void areShownAsTheyWereWritten() {
    String command = "x=1; $CMD $x \"$dir/f\" ${y%.c} $(ls)";
    Evaluation decision = Fixtures.judge(Fixtures.policy("open"), command);
    assertThat(decision.decisive().reason()).contains("the program `$CMD` is known only");
    assertThat(decision.facts().parts().get(2).words())
        .extracting(Part.Term::text)
        .containsExactly("$CMD", "1", "${dir}/f", "${y…}", "$(…)");
  }
}
