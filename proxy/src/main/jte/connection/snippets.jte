@param String name
@param String token
@param java.util.List<dev.toolgate.access.Snippets.Snippet> snippets
<div class="stack" data-changed>
  <h2 id="sheet-title">Set up the client for ${name}</h2>
  <p>These hold its token, which is shown only now.</p>
  <div class="folds">
    @for(var snippet : snippets)
      <details name="client" open="${snippet == snippets.get(0)}">
        <summary>${snippet.client()} <small>${snippet.where()}</small></summary>
        @template.ui.copy(text = snippet.text())
      </details>
    @endfor
    <details name="client" id="token">
      <summary>The token alone</summary>
      @template.ui.copy(text = token)
    </details>
  </div>
  <div class="buttons end"><button class="primary" data-close>Done</button></div>
</div>
