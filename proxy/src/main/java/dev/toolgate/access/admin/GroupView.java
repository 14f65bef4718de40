package dev.toolgate.access.admin;

import java.util.List;

/** A group, and the servers that only its members reach. */
public record GroupView(
    String name, EntrySource source, String etag, List<String> members, List<String> servers)
    implements Listed {}
