/** Serves the MCP revision in which each request stands alone. */
package dev.toolgate.endpoint.stateless;
