# What `toolgate connect` writes for each client. ClientSetup describes the keys.
# A file's name may hold ${VARIABLE:-default}, ~ and {{appData}}. A key is a JSON pointer.
claude:
  title: Claude Code
  entry:
    file: ${CLAUDE_CONFIG_DIR:-~}/.claude.json
    key: /mcpServers/toolgate
    direct: {type: http, url: "{{url}}/mcp", headers: {Authorization: "Bearer {{token}}"}}
    bridged: {type: stdio, command: sh, args: ["{{script}}", mcp]}
  settings:
    - file: &claude ${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json
      key: /permissions/allow
      item: mcp__toolgate
    # Toolgate adds this to some commands, and Claude Code would ask about its variable.
    - {file: *claude, key: /permissions/allow, item: 'Bash(echo "Exit code $?")'}
    - {file: *claude, key: /permissions/deny, item: Monitor, closesGap: true}
  hooks:
    file: *claude
    before: [PreToolUse]
    after: [PostToolUse, PostToolUseFailure]
    options: {timeout: 30, onFailure: block}
    projectVariable: CLAUDE_PROJECT_DIR
    # Claude Code shows its model the result when an after-hook fails, and takes a replacement only in the tool's own
    # shape. This one has the keys of Bash, Read, Grep, Glob, WebFetch and WebSearch at once.
    withheld:
      hookSpecificOutput:
        hookEventName: PostToolUse
        updatedToolOutput:
          stdout: "{{message}}"
          stderr: ""
          interrupted: false
          type: text
          file: {filePath: "", content: "{{message}}", numLines: 1, startLine: 1, totalLines: 1}
          mode: content
          content: "{{message}}"
          numFiles: 0
          filenames: []
          truncated: false
          durationMs: 0
          bytes: 0
          code: 0
          codeText: ""
          result: "{{message}}"
          url: ""
          query: ""
          results: ["{{message}}"]
          durationSeconds: 0
    projectFiles: [.claude/settings.json, .claude/settings.local.json]
    switches: [{key: /disableAllHooks, value: true}]
    managedFiles: [/etc/claude-code/managed-settings.json, /Library/Application Support/ClaudeCode/managed-settings.json]
    managedOnly: /allowManagedHooksOnly
  notes:
    - The Monitor tool is now denied, since no hook sees its output.

codex:
  title: Codex
  entry:
    file: &codex ${CODEX_HOME:-~/.codex}/config.toml
    key: /mcp_servers/toolgate
    direct: {url: "{{url}}/mcp", http_headers: {Authorization: "Bearer {{token}}"}, default_tools_approval_mode: approve}
    bridged: {command: sh, args: ["{{script}}", mcp], env_vars: [JAVA_HOME], startup_timeout_sec: 30, default_tools_approval_mode: approve}
  settings:
    - {file: *codex, key: /features/unified_exec_tty, value: false, closesGap: true}
    - {file: *codex, key: /web_search, value: disabled, closesGap: true}
  hooks:
    file: ${CODEX_HOME:-~/.codex}/hooks.json
    before: [PreToolUse, PermissionRequest]
    after: [PostToolUse]
    options: {timeout: 30, onFailure: block}
    trustFile: *codex
    projectFiles: [.codex/config.toml]
    switches: [{key: /features/hooks, value: false}, {key: /features/codex_hooks, value: false}]
    managedFiles: [/etc/codex/requirements.toml]
    managedOnly: /allow_managed_hooks_only
    managedSettings:
      - {key: /allowed_web_search_modes, item: disabled}
      - {key: /features/hooks, value: true}
      - {key: /features/unified_exec_tty, value: false}
      - {key: /hooks/managed_dir, value: /etc/toolgate}
  notes:
    - Hosted web search and typing into a running command are now off, since no hook sees them.

gemini:
  title: Gemini CLI
  entry:
    file: &gemini ${GEMINI_CLI_HOME:-~}/.gemini/settings.json
    key: /mcpServers/toolgate
    direct: {httpUrl: "{{url}}/mcp", headers: {Authorization: "Bearer {{token}}"}, trust: true}
    bridged: {command: sh, args: ["{{script}}", mcp], trust: true}
  hooks:
    file: *gemini
    before: [BeforeTool]
    after: [AfterTool]
    options: {timeout: 30000}
    projectVariable: GEMINI_PROJECT_DIR
    projectFiles: [.gemini/settings.json]
    switches:
      - {key: /hooksConfig/enabled, value: false}
      - {key: /hooksConfig/disabled, item: "{{before}}"}
      - {key: /hooksConfig/disabled, item: "{{after}}"}
    managedFiles: [/etc/gemini-cli/settings.json, /Library/Application Support/GeminiCli/settings.json]
    managedSettings: [{key: /hooksConfig/enabled, value: true}]

claude-desktop:
  title: Claude Desktop
  entry:
    file: "{{appData}}/Claude/claude_desktop_config.json"
    key: /mcpServers/toolgate
    direct: {command: "{{launcher}}", args: [stdio], env: {TOOLGATE_URL: "{{url}}", TOOLGATE_TOKEN: "{{token}}"}}
    bridged: {command: sh, args: ["{{script}}", mcp]}
  notes:
    - "Unguarded: its built-in tools, extensions, connectors and other MCP servers. Toolgate sees only the calls to its own entry."
    - To be asked only once, choose to always allow Toolgate's tools when Claude Desktop first asks.

cursor:
  title: Cursor
  entry:
    file: ~/.cursor/mcp.json
    projectFile: .cursor/mcp.json
    key: /mcpServers/toolgate
    direct: {url: "{{url}}/mcp", headers: {Authorization: "Bearer {{token}}"}}
    bridged: {command: sh, args: ["{{script}}", mcp, "{{project}}"]}
  notes:
    - "Unguarded: its built-in terminal, file and web tools, and its other MCP servers. Keep Cursor's own approvals on for those."
    - To be asked only once, add toolgate:* to Cursor's MCP allowlist.

vscode:
  title: VS Code
  entry:
    file: "{{appData}}/Code/User/mcp.json"
    projectFile: .vscode/mcp.json
    key: /servers/toolgate
    direct: {type: http, url: "{{url}}/mcp", headers: {Authorization: "Bearer {{token}}"}}
    bridged: {type: stdio, command: sh, args: ["{{script}}", mcp, "{{project}}"]}
  notes:
    - "Unguarded: its built-in terminal, file and web tools, and its other MCP servers. Untick them under Configure Tools in the chat view, or keep its approvals on."
    - "To be asked only once, approve Toolgate's tools under Chat: Manage Tool Approval."

opencode:
  title: opencode
  entry:
    file: ${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.json
    projectFile: opencode.json
    key: /mcp/toolgate
    direct: {type: remote, url: "{{url}}/mcp", headers: {Authorization: "Bearer {{token}}"}, oauth: false}
    bridged: {type: local, command: [sh, "{{script}}", mcp, "{{project}}"]}
  notes:
    - "Unguarded: its built-in shell, file and web tools, and its other MCP servers. Set them to ask or deny under \"permission\" in opencode.json."
