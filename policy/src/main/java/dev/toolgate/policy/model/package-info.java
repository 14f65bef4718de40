/** Defines the values that a decision takes and gives. */
package dev.toolgate.policy.model;
