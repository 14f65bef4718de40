package dev.toolgate.sandbox;

/** What a confined server may do beneath a path, from least to most. */
enum Level {
  NONE,
  RO,
  RW;

  boolean above(Level other) {
    return compareTo(other) > 0;
  }
}
