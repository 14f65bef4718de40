/** Stores and verifies passwords, authenticators, passkeys, links and grants. */
package dev.toolgate.access.credential;
