# Toolgate's configuration. Edits apply while it runs, and `toolgate check` validates them.
listen: 127.0.0.1:8750

# mcpServers:
#   git:
#     command: uvx
#     args: [mcp-server-git]

policies:
  starter:
    # Reads and edits run. Any other call waits for you.
    mode: acceptEdits
    # The directory in which you run `toolgate serve -- SERVER`.
    workspace: WORKSPACE_VALUE
    commands:
      # Commands that only read run too.
      presets: [read-only-commands]
      # rules:
      #   - {match: "npm test *", action: allow}
