@param String label
@param String name
@param java.util.List<String> options
@param String chosen = null
@param String none = null
@param String preferred = null
<label>${label}
  <select name="${name}">
    @if(none != null)<option value="">${none}</option>@endif
    <%-- The current value stays chosen even if it is no longer an option, or saving would change it unnoticed. --%>
    @if(chosen != null && !options.contains(chosen))<option value="${chosen}" selected>${chosen} (not offered to you)</option>@endif
    @for(String option : options)<option value="${option}" selected="${option.equals(chosen == null ? preferred : chosen)}">${option}</option>@endfor
  </select>
</label>
