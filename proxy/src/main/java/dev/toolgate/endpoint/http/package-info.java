/** Reads, authenticates and answers the HTTP requests to {@code /mcp}. */
package dev.toolgate.endpoint.http;
