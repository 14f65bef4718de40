package dev.toolgate.secrets;

import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.collect.Lists;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a server's secret files may be, and which files they are.
 *
 * @param policies the caller's, and the ceiling's if the server has one
 */
record SecretPaths(List<Path> roots, List<Policy> policies) {
  static SecretPaths of(Policy policy, Target target) {
    Target.Ceiling ceiling = target.ceiling();
    List<Policy> policies = ceiling == null ? List.of(policy) : List.of(policy, ceiling.policy());
    List<Path> roots = new ArrayList<>();
    for (String directory : policy.workspaces(target)) {
      try {
        Path root = Path.of(directory);
        if (root.isAbsolute()) {
          roots.add(root);
        }
      } catch (InvalidPathException elsewhere) {
        // A name that this machine cannot hold is another machine's.
      }
    }
    return new SecretPaths(roots, policies);
  }

  static SecretPaths of(Policy policy, Path project) {
    return new SecretPaths(List.of(project), List.of(policy));
  }

  /** Equal for two that name the same files, also across a change of the configuration. */
  List<Object> key() {
    List<Object> key = new ArrayList<>(roots);
    for (Policy policy : policies) {
      key.add(policy.spec().deny());
      key.add(policy.spec().unprotect());
      key.add(String.valueOf(policy.spec().workspace()));
    }
    return key;
  }

  boolean protects(String path) {
    return Lists.any(policies, policy -> policy.protectsSecretsIn(path));
  }

  boolean hides(String path) {
    return Lists.any(policies, policy -> policy.hidesByName(path));
  }

  /** The same for a name in a result, which may start at a root or at the call's directory. */
  boolean isSecret(String name, List<String> directories) {
    if (protects(name) || hides(name)) {
      return true;
    }
    return !name.startsWith("/")
        && policies.stream().anyMatch(Policy::hidesAnything)
        && Stream.concat(roots.stream().map(Path::toString), directories.stream())
            .anyMatch(base -> hides(base + "/" + name));
  }
}
