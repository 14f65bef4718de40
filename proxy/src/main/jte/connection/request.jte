@import dev.toolgate.console.view.*
@import java.util.List
@param Viewer viewer
@param dev.toolgate.access.admin.ConnectRequest request
@param List<String> policies
@param String preferred
@param List<String> users
!{boolean needsAdmin = request.workspace() != null && !viewer.actor().isAdmin();}
@template.ui.door(title = "Connect an agent?", viewer = viewer, content = @`
  <p>An agent that calls itself <strong>${request.name()}</strong> asks for a connection.@if(request.workspace() != null) Its workspace would be <code><bdi>${Text.line(request.workspace())}</bdi></code>.@endif</p>
  <div class="note warn">
    The code is <strong class="host">${request.code()}</strong>
    Go on only if you have just run <code>toolgate connect</code> yourself and it shows this code. Whoever made this link gets the connection, so deny one that an agent or a stranger gave you.
  </div>
  <form class="stack consent" method="post" hx-post="/connect" data-enter="nothing" data-done="Your answer was sent. Go back to your terminal.">
    <input type="hidden" name="name" value="${request.name()}">
    <input type="hidden" name="key" value="${request.tokenHash()}">
    <input type="hidden" name="workspace" value="${request.workspace()}">
    @if(policies.isEmpty())
      <p>No policy is offered to you yet. Give this link and its code to an admin, who can allow it for you.</p>
    @elseif(needsAdmin)
      <p>Only an admin gives a connection its own workspace. Give this link and its code to one, who can allow it for you.</p>
    @else
      @template.ui.select(label = "Policy", name = "policy", options = policies, preferred = preferred)
      @if(users.size() > 1)@template.ui.select(label = "Belongs to", name = "user", options = users, chosen = viewer.name())@endif
    @endif
    @template.ui.allowOrDeny(mayAllow = !policies.isEmpty() && !needsAdmin)
  </form>
`)
