package dev.toolgate.device;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.json.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Sends messages to one side, a line each. */
final class LineWriter {
  private final OutputStream out;

  LineWriter(OutputStream out) {
    this.out = new BufferedOutputStream(out);
  }

  synchronized void send(ObjectNode message) {
    try {
      out.write(Json.bytes(message));
      out.write('\n');
      out.flush();
    } catch (IOException gone) {
      // The thread that reads from that side learns of it too, and ends the device.
    }
  }

  /** Returns at once, even if a side that has stopped reading holds a sender up. */
  void close() {
    Threads.start(
        "close",
        () -> {
          try {
            out.close();
          } catch (IOException gone) {
            // It is closed all the same.
          }
        });
  }
}
