package dev.toolgate.access.oauth;

import dev.toolgate.policy.model.ToolKind;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@code GET /oauth/authorize} leads to. */
public sealed interface ConsentStep {

  /** The request is faulty: redirect the browser here, which tells the client why. */
  record Refused(URI redirect) implements ConsentStep {}

  /**
   * Show the consent page.
   *
   * @param ticket for a hidden field; it is this user's, lasts 15 minutes and works once
   * @param clientName as the client calls itself, which proves nothing
   * @param clientHost where its metadata document is, or null if it merely registered
   * @param redirectHost where the code will go; show it prominently
   * @param onDevice the code goes to a program on the browser's machine, where any program could
   *     claim this name: warn the user to go on only if they have just started this sign-in
   * @param scopes what the client asked for, to tick at first; the user may choose any kinds
   * @param servers those that the user can reach
   * @param policies those that the user may choose; with none, they can only deny and ask an admin
   */
  record Ask(
      String ticket,
      String clientName,
      @Nullable String clientHost,
      String redirectHost,
      boolean onDevice,
      Set<ToolKind> scopes,
      List<String> servers,
      List<String> policies)
      implements ConsentStep {}
}
