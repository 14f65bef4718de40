package dev.toolgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;

/** Questions to the person at the terminal. Prompts go to standard error; results do not. */
final class Terminal {
  private static final BufferedReader IN =
      new BufferedReader(new InputStreamReader(System.in, UTF_8));

  private Terminal() {}

  /** The next line of standard input, stripped. Fails the command if there is none. */
  static String ask(String prompt) {
    System.err.print(prompt);
    System.err.flush();
    try {
      String line = IN.readLine();
      if (line == null) {
        throw new Failure(1, "standard input ended before an answer");
      }
      return line.strip();
    } catch (IOException e) {
      throw new Failure(1, "cannot read standard input: " + e.getMessage());
    }
  }

  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  static boolean present() {
    return System.console() != null;
  }

  /** Drops what was typed before a question was shown, so that it cannot answer it. */
  static void discardTypedAhead() {
    try {
      while (present() && IN.ready()) {
        IN.read();
      }
    } catch (IOException e) {
      throw new Failure(1, "cannot read standard input: " + e.getMessage());
    }
  }

  /** Asks without echo, or returns null if there is no terminal. */
  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  static @Nullable String secret(String prompt) {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("%s", prompt);
    return typed == null ? null : new String(typed).strip();
  }
}
