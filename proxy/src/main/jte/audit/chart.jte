@import dev.toolgate.console.view.*
@param Chart chart
@param String query
<figure class="panel padded chart">
  <figcaption>
    @for(LoggedVerdict outcome : LoggedVerdict.values())<span class="${outcome.toString()}"><strong>${chart.total(outcome)}</strong> ${outcome.toString()}</span>@endfor
    <nav class="spans" aria-label="The chart's span">
      @for(Chart.Span span : Chart.Span.values())<a href="/audit?${query}span=${span.toString()}" aria-current="${span == chart.span() ? "true" : null}">${span.toString()}</a>@endfor
    </nav>
  </figcaption>
  <svg viewBox="0 0 ${chart.bars().size() * 10} ${Chart.HEIGHT}" preserveAspectRatio="none" role="list" aria-label="Verdicts over the last ${chart.span().toString()}">
    @for(int i = 0; i < chart.bars().size(); i++)
      !{Chart.Bar bar = chart.bars().get(i);}
      @if(!bar.counts().isEmpty())
        <g role="listitem"><title>From ${bar.start().toString()}: ${bar.words()}</title>
          @for(Chart.Block block : chart.blocks(bar))<rect class="${block.outcome().toString()}" x="${i * 10 + 1}" width="8" y="${block.y()}" height="${block.height()}"></rect>@endfor
        </g>
      @endif
    @endfor
  </svg>
  <small class="axis">@template.ui.time(at = chart.bars().get(0).start()) @template.ui.time(at = chart.bars().get(chart.bars().size() / 2).start()) <span>now</span></small>
</figure>
