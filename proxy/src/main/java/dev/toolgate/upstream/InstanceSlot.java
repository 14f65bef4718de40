package dev.toolgate.upstream;

import dev.toolgate.sandbox.Sandbox;
import org.jspecify.annotations.Nullable;

/**
 * Whom an instance is for. A slot has one instance at a time, which a changed secret or email
 * address replaces.
 */
public record InstanceSlot(
    @Nullable String user, @Nullable String workspace, @Nullable Sandbox sandbox) {
  public static final InstanceSlot ORDINARY = new InstanceSlot(null, null, null);

  public static InstanceSlot of(Instance instance) {
    return instance.isOrdinary()
        ? ORDINARY
        : new InstanceSlot(instance.user(), instance.workspace(), instance.sandbox());
  }
}
