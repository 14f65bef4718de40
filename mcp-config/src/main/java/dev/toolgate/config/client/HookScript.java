package dev.toolgate.config.client;

import dev.toolgate.config.client.ClientSetup.HookSetup;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Words;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shell script that a client runs before and after each tool. */
final class HookScript {
  private HookScript() {}

  /** The hook's command. It stops the tool even if the script is missing. */
  static String command(String script, String step) {
    return "sh " + Words.forShell(script) + " " + step + " || exit 2";
  }

  /** Where an admin installs the company-wide script. */
  static String managedPath(String client) {
    return "/etc/toolgate/" + client + "-hook.sh";
  }

  /** One user's script, which finds its connections in this directory. */
  static String forUser(String client, @Nullable HookSetup hooks, Path saved, String launcher) {
    String advice =
        "start the gateway with `toolgate serve`, or to disconnect with `toolgate connect %s --undo`. `toolgate doctor` says more.";
    return text(
        client, hooks, Words.forShell(saved.toString()), "", launcher, advice.formatted(client));
  }

  /** The company-wide script, which takes only the token from its user. */
  static String managed(String client, HookSetup hooks, String url) {
    String advice =
        "run `toolgate connect %s` or `toolgate doctor`, or to have an admin start the gateway.";
    return text(
        client,
        hooks,
        "\"$HOME\"/" + ConnectedClient.DIRECTORY + client,
        url,
        "toolgate",
        advice.formatted(client));
  }

  private static String text(
      String client,
      @Nullable HookSetup hooks,
      String saved,
      String managedUrl,
      String launcher,
      String advice) {
    String message =
        "Toolgate withheld this result, since the gateway could not screen it. Ask the user to "
            + advice;
    String withheld =
        hooks == null || hooks.withheld() == null
            ? ""
            : Template.fill(hooks.withheld(), Map.of("message", message)).toString();
    String variable = hooks == null ? null : hooks.projectVariable();
    return Template.fill(
        DataFile.text(HookScript.class, "hook.sh"),
        Map.of(
            "client", client,
            "saved", saved,
            "managedUrl", Words.forShell(managedUrl),
            "withheld", Words.forShell(withheld),
            "advice", Words.forShell(advice),
            "directory", variable == null ? "." : "${" + variable + ":-.}",
            "launcher", Words.forShell(launcher)));
  }
}
