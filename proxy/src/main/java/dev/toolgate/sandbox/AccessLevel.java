package dev.toolgate.sandbox;

/** What a confined server may do beneath a path, from least to most. */
enum AccessLevel {
  NONE,
  RO,
  RW;

  boolean above(AccessLevel other) {
    return compareTo(other) > 0;
  }
}
