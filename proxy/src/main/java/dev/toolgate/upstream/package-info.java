/** Defines what the rest of the gateway sees of the servers behind it. */
package dev.toolgate.upstream;
