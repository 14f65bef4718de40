@import dev.toolgate.console.view.*
@param Diff diff
@param boolean signed = false
<div class="diff${signed ? " signed" : ""}">
  @for(Diff.Run run : diff.runs())
    @if(run.change() == Diff.Change.KEPT)
      @for(String line : run.lines())<span>${Text.of(line)}</span>@endfor
    @elseif(run.change() == Diff.Change.REMOVED)
      <del>@for(String line : run.lines())<span>${Text.of(line)}</span>@endfor</del>
    @else
      <ins>@for(String line : run.lines())<span>${Text.of(line)}</span>@endfor</ins>
    @endif
  @endfor
</div>
