/** Shows untrusted text to a person with nothing hidden or reordered. */
package dev.toolgate.text;
