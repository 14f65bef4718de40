/**
 * Imports the servers in MCP clients' configuration files, and points those files at the gateway.
 */
package dev.toolgate.config.client;
