package dev.toolgate.gate.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class ErrorsTest {
  @Test
  void anErrorThatReactorWouldThrowPastItsSubscribersReachesThem() {
    for (Error error : List.of(new StackOverflowError(), new NoClassDefFoundError("gone"))) {
      Mono<Object> work =
          Mono.fromSupplier(
              () ->
                  Errors.asExceptions(
                      () -> {
                        throw error;
                      }));

      assertThat(work.onErrorResume(failure -> Mono.just(failure.getCause())).block())
          .isSameAs(error);
    }
  }
}
