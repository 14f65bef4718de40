@import dev.toolgate.console.view.*
@param java.util.List<Field> fields
<dl class="fields">
  @for(Field field : fields)
    <div class="${field.kind().name().toLowerCase(java.util.Locale.ROOT)}">
      <dt>${Text.line(field.name())}</dt>
      <dd>
        @if(field.diff() != null)
          @template.ui.diff(diff = field.diff(), signed = field.kind() == Field.Kind.PATCH)
        @else
          <div class="value">${Text.of(field.text())}</div>
        @endif
      </dd>
    </div>
  @else
    <div><dt>arguments</dt><dd class="muted">none</dd></div>
  @endfor
</dl>
