@param String label
@param String name
@param java.util.List<String> options
@param java.util.List<String> chosen
@param String all = null
@param boolean allChosen = false
@param String hint = null
@param java.util.Map<String, String> meanings = java.util.Map.of()
<fieldset class="choices">
  <legend>${label}</legend>
  @if(hint != null)<small>${hint}</small>@endif
  @if(all != null)<label class="tick"><input type="checkbox" class="all" name="all-${name}" checked="${allChosen}"> ${all}</label>@endif
  <div>
    <%-- The current value is listed even if it is no longer an option, or saving would drop it unnoticed. --%>
    @for(String option : java.util.stream.Stream.concat(options.stream(), chosen.stream()).distinct().toList())
      <label class="tick"><input type="checkbox" name="${name}" value="${option}" checked="${chosen.contains(option)}"> <span>${option}@if(meanings.containsKey(option)) <small>${meanings.get(option)}</small>@endif</span></label>
    @else
      <small>There are none yet.</small>
    @endfor
  </div>
</fieldset>
