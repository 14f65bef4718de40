package dev.toolgate.gate.authorize;

import dev.toolgate.admission.Admission;
import dev.toolgate.admission.Lane;
import dev.toolgate.admission.MessageScanner;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.MemoryRefusals;
import dev.toolgate.gate.call.NoRoom;
import dev.toolgate.policy.Evaluation;
import jakarta.inject.Singleton;
import java.util.function.Supplier;

/** Charges the memory that judging a call takes, and that its evaluation then keeps. */
@Singleton
final class JudgingMemory {
  /** The most that parsing and following a command takes for each of its characters. */
  private static final int BYTES_PER_CHARACTER = 400;

  private static final long MOST_TAKEN = 100 << 20;

  private final Admission admission;
  private final MemoryRefusals refusals;

  JudgingMemory(Admission admission, MemoryRefusals refusals) {
    this.admission = admission;
    this.refusals = refusals;
  }

  /** Runs the judging, and throws {@link NoRoom} if its result cannot be kept. */
  Evaluation charge(Call call, Supplier<Evaluation> judging) {
    // Only a short call is judged outside a lane, and so on a thread that must not block.
    long length = Lane.isCurrent() ? MessageScanner.cost(call.action().arguments()) : 0;
    Evaluation evaluation =
        admission.lend(Math.min(BYTES_PER_CHARACTER * length, MOST_TAKEN), judging);
    keep(call, evaluation.cost());
    return evaluation;
  }

  /** Charges memory until the call ends, and throws {@link NoRoom} if there is none. */
  void keep(Call call, long cost) {
    if (cost > MessageScanner.OVERHEAD && !call.request().client().keepJudged(cost)) {
      String connection = call.connection().name();
      String reason =
          "the connection %s has no memory left for a call with so many commands and paths"
              .formatted(connection);
      refusals.report(connection, reason);
      throw new NoRoom(reason);
    }
  }
}
