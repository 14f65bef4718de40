/** Establishes who is calling, as a person or a connection, and what rights they have. */
package dev.toolgate.access;
