/** Administers users, groups, roles, policies and connections. */
package dev.toolgate.access.admin;
