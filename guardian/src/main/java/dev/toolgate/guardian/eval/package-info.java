/** Measures a guardian against labelled example calls. */
package dev.toolgate.guardian.eval;
