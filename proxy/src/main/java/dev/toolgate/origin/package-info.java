/** Keeps other web origins from reaching the gateway. */
package dev.toolgate.origin;
