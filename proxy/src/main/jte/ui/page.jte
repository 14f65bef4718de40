@import gg.jte.Content
@import dev.toolgate.config.Permission
@param dev.toolgate.console.view.Viewer viewer
@param String title
@param String section
@param Content content
@param String about = null
@param Content actions = null
@template.ui.document(title = title, viewer = viewer, content = @`
<a class="skip" href="#main">Skip to the content</a>
<header class="side">
  <a class="brand" href="/">@template.ui.icon(name = "gate") Toolgate</a>
  <nav aria-label="Main">
    @template.ui.link(name = "Inbox", href = "/", section = section)
    @template.ui.link(name = "Allowances", href = "/allowances", section = section)
    @if(!viewer.actor().isGuest())
      @template.ui.link(name = "Servers", href = "/servers", section = section)
      @template.ui.link(name = "Connections", href = "/connections", section = section)
      @template.ui.link(name = "Policies", href = "/policies", section = section)
    @endif
    @if(viewer.can(Permission.USERS_MANAGE))
      @template.ui.link(name = "People", href = "/people", section = section)
    @endif
    @if(viewer.actor().isAdmin())
      @template.ui.link(name = "Hooks", href = "/hooks", section = section)
    @endif
    @if(viewer.can(Permission.AUDIT_READ))
      @template.ui.link(name = "Audit", href = "/audit", section = section)
    @endif
  </nav>
  <a class="me" href="/account" aria-current="${section.equals("Account") ? "page" : null}">
    @template.ui.icon(name = "account")
    <span><span class="unseen">Account: </span>${viewer.name()} @if(!viewer.name().equals(viewer.actor().role()))<small>${viewer.actor().role()}</small>@endif</span>
  </a>
</header>
<main id="main">
  <div class="heading">
    <div><h1>${title}</h1>@if(about != null)<p>${about}</p>@endif</div>
    @if(actions != null)<div class="buttons">${actions}</div>@endif
  </div>
  <p id="outdated" class="problem" role="status"></p>
  ${content}
</main>
<script src="/assets/inbox.js" type="module"></script>
`)
