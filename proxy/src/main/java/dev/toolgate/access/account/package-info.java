/** Lets a person sign in and manage their own credentials. */
package dev.toolgate.access.account;
