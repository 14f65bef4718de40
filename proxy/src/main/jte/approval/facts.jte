@import dev.toolgate.console.view.*
@param Item facts
!{int most = 200; int mostWords = 50; boolean cut = java.util.stream.Stream.of("parts", "paths", "urls").anyMatch(key -> facts.json().path(key).size() > most);}
@if(cut)<p class="note warn">The lists below stop after ${most} entries. The arguments have the rest.</p>@endif
@if(!facts.is("analysed"))
  <p class="note warn">${facts.is("parsed") ? "Part of this call could not be worked out" : "This command has a syntax error"}, so it may do more than is listed here.</p>
@endif
@if(!facts.items("parts").isEmpty())
  <section>
    <h3>Runs@if(facts.has("cwd")) <span>in <code>${Text.line(facts.text("cwd"))}</code></span>@endif</h3>
    <ol class="parts">
      @for(Item part : facts.first(most, "parts"))
        <li>
          <div class="words">
            @for(Item word : part.first(mostWords, "words"))
              !{String role = word.text("role");}
              <span class="word ${role}" title="${role}"><code>${Text.line(word.text("text").isEmpty() ? "''" : word.text("text"))}</code>@if(java.util.Set.of("read", "write", "delete", "cwd", "url").contains(role))<small>${role}</small>@endif</span>
            @endfor
            !{int further = part.json().path("words").size() - mostWords;}
            @if(further > 0)<small>and ${Text.count(further, "more word")}</small>@endif
          </div>
          @if(part.has("rule"))<span class="badge ${part.text("verdict")}" title="${part.text("rule")}">${part.text("verdict")}</span>@endif
        </li>
      @endfor
    </ol>
  </section>
@endif
@if(!facts.items("paths").isEmpty() || !facts.texts("urls").isEmpty())
  <section>
    <h3>Touches</h3>
    <ul class="touches">
      @for(Item use : facts.first(most, "paths"))
        <li><span class="badge ${use.text("access")}">${use.text("access")}</span><span><code>${Text.line(use.text("path"))}</code>@if(facts.has("workspace") && !use.is("inWorkspace")) <small class="outside">outside the workspace</small>@endif</span></li>
      @endfor
      @for(Item url : facts.first(most, "urls"))
        <li><span class="badge url">address</span><code>${Text.line(url.json().asText())}</code></li>
      @endfor
    </ul>
  </section>
@endif
