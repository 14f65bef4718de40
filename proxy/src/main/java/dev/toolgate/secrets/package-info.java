/** Finds the secret values in a workspace's protected and hidden files, and keeps them current. */
package dev.toolgate.secrets;
