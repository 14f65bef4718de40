/** Makes hashes and random identifiers. */
package dev.toolgate.crypto;
