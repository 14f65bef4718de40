/** Represents the person behind a request to the API or the console. */
package dev.toolgate.actor;
