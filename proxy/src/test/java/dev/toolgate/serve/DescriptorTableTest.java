package dev.toolgate.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DescriptorTableTest {
  @Test
  void theTableHasRoomForABurstOfSockets() throws Exception {
    DescriptorTable.grow();

    String size =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("FDSize:"))
            .findFirst()
            .orElseThrow();
    long limit =
        ((com.sun.management.UnixOperatingSystemMXBean)
                ManagementFactory.getOperatingSystemMXBean())
            .getMaxFileDescriptorCount();
    assertThat(Long.parseLong(size.replaceAll("\\D", "")))
        .isGreaterThanOrEqualTo(Math.min(16_384, Long.highestOneBit(limit)));
  }
}
