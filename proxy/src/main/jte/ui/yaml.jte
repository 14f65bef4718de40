@param String text
@param String label = "Settings"
@param int rows = 12
@param String placeholder = null
<label>${label} <small>YAML or JSON, with the keys of the configuration file.</small>
  <textarea name="entry" rows="${rows}" placeholder="${placeholder}" autocapitalize="none" spellcheck="false">${text}</textarea>
</label>
