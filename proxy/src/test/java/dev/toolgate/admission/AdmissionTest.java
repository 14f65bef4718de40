package dev.toolgate.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.toolgate.admission.Admission.Account;
import dev.toolgate.admission.Admission.Charge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A pool of 1,600 bytes, so that a share is 100. */
class AdmissionTest {
  private final Admission admission = new Admission(1600, Duration.ofHours(1), Runnable::run);
  private final Account hog = admission.connection("hog");

  private static Charge granted(Account account, long bytes) {
    Charge charge = account.open();
    assertThat(charge.tryGrow(bytes)).isTrue();
    return charge;
  }

  private static CompletableFuture<Boolean> ask(Charge charge, long bytes) {
    return charge.grow(bytes).toFuture();
  }

  @Test
  void anOwnerPastItsShareAndOneMessageWaitsAndNobodyElseDoes() {
    Charge first = granted(hog, 100);
    granted(hog, 300);
    Charge third = hog.open();
    CompletableFuture<Boolean> answer = ask(third, 1);

    assertThat(answer).isNotDone();
    assertThat(third.refusal()).contains("connection hog", "its share");
    granted(admission.connection("other"), 300);
    granted(admission.server("up"), 700);

    first.release();
    assertThat(answer).isCompletedWithValue(true);
  }

  @Test
  void smallMessagesPassBesideTheirOwnersLargeOne() {
    granted(hog, 500);
    granted(hog, 60);
    granted(hog, 40);
  }

  @Test
  void aLastingSmallMessageDoesNotKeepTheOverdraft() {
    Charge full = granted(hog, 100);
    granted(hog, 1);
    full.release();
    granted(hog, 500);
  }

  @Test
  void manyHogsLeaveRoomForANewcomer() {
    for (int n = 0; n < 20; n++) {
      Account account = admission.connection("hog" + n);
      account.open().tryGrow(400);
      IntStream.range(0, 100).forEach(call -> account.open().tryGrow(1));
    }
    assertThat(admission.used()).isLessThan(1600);
    granted(admission.connection("newcomer"), 5);
    granted(admission.server("up"), 5);
  }

  @Test
  void aStalledServerLeavesAnotherRoomForTheLargestResult() {
    Account stalled = admission.server("stalled");
    granted(stalled, 100);
    granted(stalled, 170);
    granted(admission.server("up"), 1000);
  }

  @Test
  void aResultWaitsForAnswersBeingWrittenButNeverForRequests() {
    Charge call = granted(hog, 700);
    Charge refused = admission.server("up").open();
    assertThat(ask(refused, 1000)).isCompletedWithValue(false);
    assertThat(refused.refusal()).contains("server up", "does not have free");

    call.leaving();
    CompletableFuture<Boolean> answer = ask(admission.server("up").open(), 1000);
    assertThat(answer).isNotDone();
    call.release();
    assertThat(answer).isCompletedWithValue(true);
  }

  @Test
  void whatCouldNeverFitIsRefusedAtOnce() {
    assertThat(ask(hog.open(), 801)).isCompletedWithValue(false);
    assertThat(ask(admission.server("up").open(), 1501)).isCompletedWithValue(false);
  }

  @Test
  void aWaitEndsWhenItsTimeIsUpOrItsMessageHasGone() {
    Account hasty = new Admission(1600, Duration.ZERO, Runnable::run).connection("hasty");
    granted(hasty, 200);
    assertThat(hasty.open().grow(200).block()).isFalse();

    granted(hog, 200);
    Charge gone = hog.open();
    CompletableFuture<Boolean> answer = ask(gone, 200);
    gone.release();
    assertThat(answer).isCompletedWithValue(false);
    assertThat(hog.waiters()).isZero();
  }

  @Test
  void theWaitsOfOneMessageCountTogether() {
    AtomicLong now = new AtomicLong();
    Account slow =
        new Admission(1600, Duration.ofHours(1), Runnable::run, now::get).connection("slow");
    Charge ahead = granted(slow, 60);
    granted(slow, 200);
    Charge halfRead = slow.open();
    CompletableFuture<Boolean> first = ask(halfRead, 60);
    now.addAndGet(Duration.ofHours(1).toNanos());
    ahead.release();
    assertThat(first).isCompletedWithValue(true);

    assertThat(halfRead.grow(120).block(Duration.ofMinutes(1))).isFalse();
  }

  @Test
  void unreadAnswersStopOnlyTheirOwnConnection() {
    Charge call = granted(hog, 1);
    assertThat(call.keep(500)).isTrue();
    assertThat(call.keep(500)).isTrue();
    assertThat(call.keep(1)).isFalse();
    assertThat(hog.inTheWay()).isFalse();
    CompletableFuture<Boolean> next = ask(hog.open(), 1);
    assertThat(next).isNotDone();
    assertThat(granted(admission.connection("other"), 10).keep(10)).isTrue();

    assertThat(ask(admission.connection("other").open(), 300)).isNotDone();
    assertThat(hog.inTheWay()).isTrue();
    call.written(500);
    assertThat(next).isCompletedWithValue(true);
  }

  @Test
  void memoryIsFreeOnlyWhenItsLastHolderLetsGo() {
    Charge charge = granted(hog, 50);
    charge.keep(20);
    charge.retain();
    charge.release();
    assertThat(admission.used()).isEqualTo(70);
    charge.release();
    charge.release();
    assertThat(admission.used()).isZero();
  }

  /** A request that grows in steps, then its result, then the writing of its answer. */
  private static final class Exchange {
    final Charge request;
    final Charge result;
    final long[] sizes;
    CompletableFuture<Boolean> asked = CompletableFuture.completedFuture(true);
    int step;

    Exchange(Account connection, Account server, long in, long out) {
      request = connection.open();
      result = server.open();
      sizes = new long[] {in / 3, in / 2, in, out / 8, out / 4, out};
    }

    /** Returns false once it is over. */
    boolean advance() {
      if (!asked.join() || step > sizes.length) {
        result.release();
        request.release();
        return false;
      }
      if (step < sizes.length) {
        asked = ask(step < 3 ? request : result, sizes[step]);
      } else {
        request.keep(sizes[step - 1] / 4);
        request.leaving();
        result.release();
      }
      step++;
      return true;
    }
  }

  private final List<Account> servers =
      IntStream.range(0, 4).mapToObj(n -> admission.server("s" + n)).toList();

  @Test
  void noOrderOfEventsDeadlocksOverfillsThePoolOrDelaysAModestOwner() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Exchange> open = new ArrayList<>();
      for (int n = 0; n < 30; n++) {
        open.add(
            new Exchange(
                admission.connection("c" + random.nextInt(5)),
                servers.get(random.nextInt(servers.size())),
                1 + random.nextInt(random.nextBoolean() ? 20 : 440),
                4 + random.nextInt(random.nextBoolean() ? 20 : 660)));
      }
      Exchange modest = new Exchange(admission.connection("modest"), admission.server("up"), 3, 4);
      open.add(modest);
      while (!open.isEmpty()) {
        List<Exchange> able = open.stream().filter(one -> one.asked.isDone()).toList();
        assertThat(able).as("exchanges that can go on, with seed %d", seed).isNotEmpty();
        Exchange next = able.get(random.nextInt(able.size()));
        if (!next.advance()) {
          open.remove(next);
        }
        assertThat(modest.asked).as("with seed %d", seed).isCompletedWithValue(true);
        assertThat(admission.used()).isLessThanOrEqualTo(1600);
      }
      assertThat(admission.used()).isZero();
    }
  }

  @Test
  void aConnectionsJudgedCallsHoldAQuarterOfWhatIsFreeUntilTheyEnd() {
    Charge first = hog.open();
    assertThat(first.keepJudged(320)).isTrue();
    assertThat(hog.open().keepJudged(1)).isFalse();
    assertThat(admission.connection("other").open().keepJudged(257)).isFalse();
    assertThat(admission.connection("other").open().keepJudged(256)).isTrue();

    first.release();
    assertThat(admission.used()).isEqualTo(256);
    assertThat(first.keepJudged(1)).isFalse();
    assertThat(hog.open().keepJudged(200)).isTrue();
  }

  @Test
  void aLoanWaitsOnlyForOtherLoansAndOnlyIfItWouldLeaveTooLittle() throws InterruptedException {
    granted(hog, 700);
    AtomicLong usedBySecond = new AtomicLong();
    Thread second = new Thread(() -> usedBySecond.set(admission.lend(200, admission::used)));
    admission.lend(
        400,
        () -> {
          assertThat(admission.lend(100, admission::used)).isEqualTo(1200);
          second.start();
          await().until(() -> second.getState() == Thread.State.WAITING);
          return true;
        });
    second.join();
    assertThat(usedBySecond).hasValue(900);
    assertThat(admission.lend(800, admission::used)).isEqualTo(1500);
  }

  @Test
  void aLoanComesBackFromWorkThatFailsAndAResultWaitsForIt() {
    List<CompletableFuture<Boolean>> result = new ArrayList<>();
    assertThatThrownBy(
            () ->
                admission.lend(
                    700,
                    () -> {
                      result.add(ask(admission.server("up").open(), 1000));
                      assertThat(result.get(0)).isNotDone();
                      throw new IllegalStateException("failed");
                    }))
        .hasMessage("failed");
    assertThat(result.get(0)).isCompletedWithValue(true);
    assertThat(admission.used()).isEqualTo(1000);
  }
}
