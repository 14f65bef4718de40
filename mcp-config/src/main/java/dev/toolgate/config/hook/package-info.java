/** Reads and validates the configuration's hooks. */
package dev.toolgate.config.hook;
