/** Merges the servers' tools, prompts and resources into one catalog, held to its pins. */
package dev.toolgate.upstream.catalog;
