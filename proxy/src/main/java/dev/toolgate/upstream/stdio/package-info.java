/** Runs a server as a child process, and carries messages over its standard streams. */
package dev.toolgate.upstream.stdio;
