/** Carries messages to servers over Streamable HTTP and HTTP+SSE. */
package dev.toolgate.upstream.http;
