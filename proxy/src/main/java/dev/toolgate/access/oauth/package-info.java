/** Is the OAuth authorization server through which MCP clients sign in. */
package dev.toolgate.access.oauth;
