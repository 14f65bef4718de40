/** Holds the configuration in force, from the file and from what the API has stored. */
package dev.toolgate.settings;
