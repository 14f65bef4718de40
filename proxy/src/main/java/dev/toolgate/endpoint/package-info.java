/**
 * Sends each request to {@code /mcp} to the code for its revision, until the gateway shuts down.
 */
package dev.toolgate.endpoint;
