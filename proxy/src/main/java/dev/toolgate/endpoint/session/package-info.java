/** Serves the MCP revisions that have sessions. */
package dev.toolgate.endpoint.session;
