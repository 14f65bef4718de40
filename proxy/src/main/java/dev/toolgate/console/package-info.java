/** Serves the web console's pages. */
package dev.toolgate.console;
