package dev.toolgate.access.credential;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One of a user's passkeys, as it is listed. The id is the credential's, in base64url. */
public record Passkey(String id, String label, Instant createdAt, @Nullable Instant usedAt) {}
