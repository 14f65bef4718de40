/** Reads and writes JSON without changing a digit or the order of keys. */
package dev.toolgate.json;
