package dev.toolgate.policy;

import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Verdict;

/**
 * The verdict of the firewall and the mode together.
 *
 * @param hard whether this is an ask that only a person can lift, each time
 */
public record Decision(
    Verdict verdict, boolean hard, String rule, String reason, Risk risk, Inspection inspection) {}
