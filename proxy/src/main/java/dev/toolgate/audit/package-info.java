/** Writes, searches and verifies the hash-chained audit log. */
package dev.toolgate.audit;
