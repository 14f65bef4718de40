/** Confines a server's process with the operating system's sandbox and accounts. */
package dev.toolgate.sandbox;
