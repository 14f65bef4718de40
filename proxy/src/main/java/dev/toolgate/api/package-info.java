/** Provides what all routes of the REST API share: bodies, pages and its description. */
package dev.toolgate.api;
