/** Keeps each configured server connected, and sends permitted requests to it. */
package dev.toolgate.upstream.supervision;
