package dev.toolgate.config.read;

/** A mistake in a configuration, told in one line: file, line, key and what was expected. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ConfigException(String message) {
    super(message.replaceAll("\\p{Cntrl}+", " "), null, false, false);
  }
}
