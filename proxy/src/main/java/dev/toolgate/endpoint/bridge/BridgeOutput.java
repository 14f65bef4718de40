package dev.toolgate.endpoint.bridge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * The bridge's output: whole messages for the client on one stream, and warnings for a person on
 * the other.
 */
record BridgeOutput(PrintStream messages, PrintStream log) {
  synchronized void write(JsonNode message) {
    try {
      Json.write(message, messages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    messages.write('\n');
    messages.flush();
  }

  void respond(@Nullable JsonNode id, Reply reply) {
    write(Rpc.response(id, reply));
  }

  void warn(String problem) {
    log.println("toolgate: " + problem);
  }
}
