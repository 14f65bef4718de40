package dev.toolgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.testing.Peers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;

/** Runs a command in this process. It replaces the standard streams, so its tests are isolated. */
final class InProcess {
  private InProcess() {}

  static Peers.Run run(String input, List<String> args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream realIn = System.in;
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    try {
      System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      int exit = Main.commandLine(args.get(0)).execute(args.toArray(String[]::new));
      return new Peers.Run(exit, out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setIn(realIn);
      System.setOut(realOut);
      System.setErr(realErr);
    }
  }
}
