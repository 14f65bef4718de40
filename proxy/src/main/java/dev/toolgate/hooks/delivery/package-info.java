/** Stores, paces and words the deliveries of every kind of hook. */
package dev.toolgate.hooks.delivery;
