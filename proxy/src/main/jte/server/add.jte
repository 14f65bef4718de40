@param dev.toolgate.console.view.Editing<?> editing
@param dev.toolgate.console.view.Viewer viewer
@template.ui.form(kind = "server", editing = editing, title = "Add a server", submit = "Add", content = @`
  !{boolean local = viewer.actor().isAdmin();}
  @if(local)
    <div class="segments" role="radiogroup" aria-label="How it is reached">
      <label><input type="radio" name="way" value="command" checked>Local command</label>
      <label><input type="radio" name="way" value="url">Remote address</label>
    </div>
    <fieldset class="stack" data-way="command">
      <label>Program <input name="command" placeholder="npx" required autocapitalize="none" spellcheck="false"></label>
      <label>Arguments <small>One a line, with no quotes.</small><textarea name="args" rows="4" placeholder="-y&#10;@modelcontextprotocol/server-filesystem&#10;/srv/app" autocapitalize="none" spellcheck="false"></textarea></label>
      <label>Environment <small>NAME=value, one a line.</small><textarea name="env" rows="2" autocapitalize="none" spellcheck="false"></textarea></label>
    </fieldset>
  @endif
  <fieldset class="stack" data-way="url" disabled="${local}">
    <label>Address <input name="url" type="url" placeholder="https://example.com/mcp" required></label>
    <label>Headers <small>Name: value, one a line. None for a server with OAuth.</small><textarea name="headers" rows="2" autocapitalize="none" spellcheck="false"></textarea></label>
  </fieldset>
  <details><summary>More settings</summary>@template.ui.yaml(text = "", rows = 4, label = "Further keys", placeholder = "timeout: 5m")</details>
`)
