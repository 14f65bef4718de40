@param String name
@param String href
@param String section
<a href="${href}" aria-current="${name.equals(section) ? "page" : null}">@template.ui.icon(name = name.toLowerCase(java.util.Locale.ROOT)) ${name}@if(href.equals("/"))<span id="waiting"></span>@endif</a>
