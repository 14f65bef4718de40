package dev.toolgate.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the audit log is kept.
 *
 * @param retention null to keep records for good
 * @param fullSync whether each commit must also survive a power cut
 */
public record AuditConfig(@Nullable Duration retention, boolean fullSync) {}
