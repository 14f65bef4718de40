/** Gives access to the database that the replicas share. */
package dev.toolgate.store;
