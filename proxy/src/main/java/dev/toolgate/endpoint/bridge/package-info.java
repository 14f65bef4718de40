/** Connects a stdio client to a running gateway, as {@code toolgate stdio}. */
package dev.toolgate.endpoint.bridge;
