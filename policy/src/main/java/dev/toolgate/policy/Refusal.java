package dev.toolgate.policy;

/** Why a policy never lets a tool be used. */
public record Refusal(String rule, String reason) {}
