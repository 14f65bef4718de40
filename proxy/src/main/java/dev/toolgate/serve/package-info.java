/** Starts and stops the gateway, and reports how it is doing. */
package dev.toolgate.serve;
