package dev.toolgate.config;

import java.util.Locale;

/** How tools are named in the merged list. */
public enum ToolNames {
  /** {@code mcp__files__read_file} */
  FULL,
  /** {@code files__read_file} */
  SHORT,
  /** {@code read_file} */
  BARE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
