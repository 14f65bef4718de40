/** Turns whatever a server sends into what its caller may see. */
package dev.toolgate.gate.screen;
