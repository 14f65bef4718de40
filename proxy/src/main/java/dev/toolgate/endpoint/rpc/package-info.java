/**
 * Validates clients' JSON-RPC messages, and words the rejection of those that are not acceptable.
 */
package dev.toolgate.endpoint.rpc;
