/** Finds secrets and prompt injection in text. */
package dev.toolgate.guardian.screen;
