package dev.toolgate.access.admin;

import java.util.List;

/** A built-in or custom role. */
public record RoleView(String name, EntrySource source, String etag, List<String> permissions)
    implements Listed {}
