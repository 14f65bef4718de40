@import dev.toolgate.console.view.*
@import java.util.List
@param Viewer viewer
@param List<Item> users
@param List<Item> groups
@param List<Item> roles
@template.ui.page(viewer = viewer, title = "People", section = "People", about = "Who can sign in, what they may do and which servers they reach.", actions = @`
  @template.ui.open(form = "user", label = "Invite a person")
`, content = @`
  <ul class="panel rows">
    @for(Item user : users)
      !{String role = user.text("role"); boolean mine = viewer.actor().isOwner() || (!role.equals("owner") && (viewer.actor().isAdmin() || !role.equals("admin")));}
      <li>
        <div>
          <span><strong>${user.name()}</strong> @template.ui.source(item = user)@if(user.name().equals(viewer.name())) <span class="badge">you</span>@endif
            @if(user.is("disabled"))<span class="badge failed">disabled</span>@elseif(!user.is("enrolled"))<span class="badge pending">not set up</span>@endif
          </span>
          <small>${role}@if(user.has("email")) · ${user.text("email")}@endif@if(!user.texts("groups").isEmpty()) · ${user.joined("groups")}@endif</small>
        </div>
        <div class="buttons">
          @if(mine && !user.is("disabled") && !user.name().equals(viewer.name()))
            <button class="quiet" hx-post="/people/${Text.inUrl(user.name())}/link" hx-target="#sheet-body">${user.is("enrolled") ? "Recovery" : "Invitation"} link<span class="unseen"> for ${user.name()}</span></button>
          @endif
          @if(mine && user.editable())@template.ui.manage(form = "user", api = "users", name = user.name(), consequence = "Their connections, allowances and approvals end.")@endif
        </div>
      </li>
    @endfor
  </ul>
  <section>
    <div class="heading"><h2>Groups</h2>@template.ui.open(form = "group", label = "New group", primary = false)</div>
    <ul class="panel rows">
      @for(Item group : groups)
        <li>
          <div><span><strong>${group.name()}</strong> @template.ui.source(item = group)</span><small>members: ${group.joined("members")} · servers: ${group.joined("servers")}</small></div>
          @if(group.editable())<div class="buttons">@template.ui.manage(form = "group", api = "groups", name = group.name(), consequence = "Servers that no other group names become open to everyone.")</div>@endif
        </li>
      @else
        <li class="muted">No groups yet. A server that a group names is reachable by its members alone.</li>
      @endfor
    </ul>
  </section>
  <section>
    <div class="heading"><h2>Roles</h2>@template.ui.open(form = "role", label = "New role", primary = false)</div>
    <ul class="panel rows">
      @for(Item role : roles)
        <li>
          <div><span><strong>${role.name()}</strong> @template.ui.source(item = role)</span>
            <small>${switch (role.name()) {
              case "owner" -> "Manages everything, owners too.";
              case "admin" -> "Manages everything but owners.";
              case "member" -> "Connects clients of their own, with the policies offered to them.";
              case "guest" -> "Can use no tool.";
              default -> "A member, plus: " + role.joined("permissions");
            }}</small>
          </div>
          @if(role.editable())<div class="buttons">@template.ui.manage(form = "role", api = "roles", name = role.name())</div>@endif
        </li>
      @endfor
    </ul>
  </section>
`)
