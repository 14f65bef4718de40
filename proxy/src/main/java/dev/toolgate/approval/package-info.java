/** Keeps the requests for a person's agreement, and what follows from their answers. */
package dev.toolgate.approval;
