package dev.toolgate.config.read;

import com.fasterxml.jackson.core.JsonPointer;

/** A mistake in a configuration, told in one line: file, line, key and what was expected. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final JsonPointer pointer;
  private final String problem;

  public ConfigException(String message) {
    this(message, JsonPointer.empty(), message);
  }

  ConfigException(String message, JsonPointer pointer, String problem) {
    super(oneLine(message), null, false, false);
    this.pointer = pointer;
    this.problem = oneLine(problem);
  }

  /** The wrong value's place in the tree that was read; empty if the whole is wrong. */
  public JsonPointer pointer() {
    return pointer;
  }

  /** The message without that place. */
  public String problem() {
    return problem;
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\p{Cntrl}+", " ");
  }
}
