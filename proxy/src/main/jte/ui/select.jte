@param String label
@param String name
@param java.util.List<String> options
@param String chosen
@param String none = null
<label>${label}
  <select name="${name}">
    @if(none != null)<option value="">${none}</option>@endif
    @for(String option : options)<option value="${option}" selected="${option.equals(chosen)}">${option}</option>@endfor
  </select>
</label>
