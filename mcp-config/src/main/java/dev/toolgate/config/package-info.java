/** Reads and validates the gateway's configuration and a device's ceiling. */
package dev.toolgate.config;
