package dev.toolgate.policy;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names by which a policy can mean a tool or a prompt.
 *
 * @param own its server's own name for it
 * @param listed the name under which Toolgate lists it
 * @param builtIn whether a client runs it itself
 */
public record ToolName(String server, String own, String listed, boolean builtIn) {
  /** What stands in a server's place for a client's built-in tools. */
  public static final String BUILT_IN = "builtin";

  public static final String BUILT_IN_PREFIX = BUILT_IN + "__";

  private static final String MCP = "mcp__";

  /** What clients put before the listed name, where the gateway is called toolgate. */
  private static final Pattern CLIENTS_PREFIX = Pattern.compile("(?i)(mcp__?)?toolgate(__|[_.:/])");

  public ToolName(String server, String own, String listed) {
    this(server, own, listed, false);
  }

  /** For a tool that a client runs itself, under the client's name for it. */
  public static ToolName ofBuiltIn(String own) {
    return new ToolName(BUILT_IN, own, BUILT_IN_PREFIX + own, true);
  }

  /** For a tool that is listed under its full name. */
  public static ToolName of(String server, String own) {
    return new ToolName(server, own, prefix(server) + own);
  }

  /** What the full names of a server's tools start with. */
  public static String prefix(String server) {
    return MCP + server + "__";
  }

  /** Its identity in approvals and the audit log. */
  public String full() {
    return builtIn ? listed : MCP + server + "__" + own;
  }

  /** Whether a name or a glob in a policy means this tool. */
  public boolean matches(String key) {
    return closeness(key) >= 0;
  }

  /**
   * 0 for a name of this tool alone, 1 for its server's own name, 2 for a glob, -1 for no match.
   */
  int closeness(String key) {
    String name = builtIn ? key : withoutClientsPrefix(key);
    List<String> forms = List.of(full(), server + "__" + own);
    if (forms.contains(key)
        || forms.contains(name)
        || (name.equals(listed) && !listed.equals(own))) {
      return 0;
    }
    if ((key.equals(own) && !key.startsWith(MCP)) || name.equals(listed)) {
      return 1;
    }
    if (key.indexOf('*') < 0 && key.indexOf('?') < 0) {
      return -1;
    }
    String glob = Marks.glob(name);
    // A glob that names a server is never tried on a name that the tool's own server chose.
    boolean matches =
        Wildcard.matches(Marks.glob(key), full())
            || forms.stream().anyMatch(form -> Wildcard.matches(glob, form))
            || (!name.contains("__") && Wildcard.matches(glob, own));
    return matches ? 2 : -1;
  }

  private String withoutClientsPrefix(String key) {
    Matcher prefix = CLIENTS_PREFIX.matcher(key);
    if (prefix.lookingAt()) {
      return key.substring(prefix.end());
    }
    // Under any other name for the gateway, what follows must say which server is meant.
    int end = key.startsWith(MCP) ? key.indexOf("__", MCP.length()) + 2 : 0;
    boolean qualified =
        end > MCP.length() && (key.startsWith(MCP, end) || key.startsWith(server + "__", end));
    return qualified ? key.substring(end) : key;
  }
}
