/** Turns a refusal into the problem document that the API answers with. */
package dev.toolgate.problem;
