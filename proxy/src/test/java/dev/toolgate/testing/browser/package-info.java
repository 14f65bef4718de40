/** Runs the console's tests in real browsers. */
package dev.toolgate.testing.browser;
