@param String text
@param String label = "Settings"
@param int rows = 12
@param String placeholder = null
<label>${label} <small>YAML or JSON, with the keys of the configuration file.@if(text.contains("********")) A ******** that you leave as it is keeps its value.@endif</small>
  <textarea name="entry" rows="${rows}" placeholder="${placeholder}" autocapitalize="none" spellcheck="false">
${text}</textarea>
</label>
