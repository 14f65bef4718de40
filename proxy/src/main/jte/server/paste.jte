<form class="stack" hx-post="/forms/import" hx-target="#sheet-body">
  <h2 id="sheet-title">Paste a client's JSON</h2>
  <label>Configuration <small>A client's MCP file, or the snippet from a server's README. Adding starts each command in it.</small>
    <textarea name="text" rows="14" required autofocus autocapitalize="none" spellcheck="false" placeholder='{"mcpServers": {…}}'></textarea>
  </label>
  @template.ui.submit(label = "Add these servers")
</form>
