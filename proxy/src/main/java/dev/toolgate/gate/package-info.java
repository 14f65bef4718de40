/**
 * The only way from a client to a server: it has each request authorized, forwarded and screened.
 */
package dev.toolgate.gate;
