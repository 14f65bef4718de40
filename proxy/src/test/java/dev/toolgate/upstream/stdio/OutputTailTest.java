package dev.toolgate.upstream.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OutputTailTest {
  @Test
  void onlyWholeLinesAreKept() {
    OutputTail tail = new OutputTail();
    byte[] bytes = ("secret".repeat(1000) + "\r\n마지막\r\n").getBytes(UTF_8);
    tail.add(bytes, bytes.length);
    assertThat(tail.text()).isEqualTo("마지막");
  }
}
