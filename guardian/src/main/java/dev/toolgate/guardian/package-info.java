/** Rates the risk of a call, by core rules and by a model. */
package dev.toolgate.guardian;
