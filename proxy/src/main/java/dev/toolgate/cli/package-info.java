/** Implements the {@code toolgate} command and its subcommands. */
package dev.toolgate.cli;
