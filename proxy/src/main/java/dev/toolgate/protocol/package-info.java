/** Builds MCP messages, and defines requests' replies independently of any revision. */
package dev.toolgate.protocol;
