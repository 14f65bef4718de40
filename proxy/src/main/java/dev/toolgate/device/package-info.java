/** Holds one stdio server under a machine's ceiling, as {@code toolgate device}. */
package dev.toolgate.device;
