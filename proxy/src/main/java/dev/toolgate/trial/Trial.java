package dev.toolgate.trial;

import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that was judged, and not made.
 *
 * @param tool the full name of the tool as which it was judged; null for a stand-in
 * @param looser other tools that could do the same, and for which the verdict is less strict
 */
public record Trial(Evaluation evaluation, @Nullable String tool, List<String> looser) {
  /** The deciding rule, marked if it is a ceiling's. */
  public String rule() {
    Finding finding = evaluation.decisive();
    return finding.ceiling() ? "ceiling: " + finding.rule() : finding.rule();
  }
}
