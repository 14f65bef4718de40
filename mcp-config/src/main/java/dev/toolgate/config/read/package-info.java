/** Reads configuration files strictly, with errors that give the file and the line. */
package dev.toolgate.config.read;
