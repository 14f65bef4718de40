/** Speaks MCP with one server, over any transport and in any revision. */
package dev.toolgate.upstream.session;
