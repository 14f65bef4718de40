package dev.toolgate.approval;

import dev.toolgate.actor.Actor;
import dev.toolgate.config.Permission;
import dev.toolgate.config.PolicyConfig;

/** Who may see and answer a request, as things stand now. */
final class Eligibility {
  private Eligibility() {}

  static boolean maySee(Actor actor, Approval approval) {
    return actor.can(Permission.APPROVALS_DECIDE) || actor.name().equals(approval.requester());
  }

  static boolean mayApprove(Actor actor, Approval approval) {
    boolean decides = actor.can(Permission.APPROVALS_DECIDE);
    boolean own = actor.name().equals(approval.requester());
    return switch (approval.terms().approval().approvers()) {
      case REQUESTER -> decides || (own && !actor.isGuest());
      case ADMINS -> decides;
      case OTHER -> decides && !own;
    };
  }

  /** An allowance is one person's standing yes, so it cannot stand in for anyone else's. */
  static boolean permitsAllowances(PolicyConfig.Approval how) {
    return how.approvers() == PolicyConfig.Approvers.REQUESTER && how.quorum() == 1;
  }
}
