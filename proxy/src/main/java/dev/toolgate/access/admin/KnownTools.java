package dev.toolgate.access.admin;

import dev.toolgate.config.PolicyConfig;
import java.util.List;

/** The tools that the servers offer, against which the names in a policy are checked. */
public interface KnownTools {
  /** A warning for each tool's name in the policy that matches none of them. */
  List<String> warnings(PolicyConfig policy);
}
