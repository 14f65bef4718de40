package dev.toolgate.policy;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.policy.model.GuiAccess;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.path.PathSet;
import dev.toolgate.policy.path.PolicyPaths;
import dev.toolgate.policy.rule.CommandJudge;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.tool.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A policy, compiled once. It is safe to share, and decides with no I/O but the {@link Disk}'s. */
public final class Policy {
  private static final int MOST_CACHED_TOOLS = 100_000;

  private final PolicySpec spec;
  private final Map<String, ToolTerms> terms = new ConcurrentHashMap<>();
  final PolicyPaths roots;
  final PathFirewall paths;
  final PathSet manualPaths;
  final TunnelTargets tunnels;
  final CommandJudge commands;
  final @Nullable String workspace;

  private Policy(PolicySpec spec, Machine machine) {
    this.spec = spec;
    PathNames names = new PathNames(machine.home());
    workspace = spec.workspace() == null ? null : names.absolute(spec.workspace(), Marks.UNKNOWN);
    roots = new PolicyPaths(names, machine.disk(), workspace);
    paths = new PathFirewall(spec, machine, roots);
    manualPaths = new PathSet(spec.manualOnPaths(), roots);
    tunnels = new TunnelTargets(spec.tunnelTargets());
    commands = new CommandJudge(spec.commands(), paths, names);
  }

  /**
   * Compiles a policy for one machine.
   *
   * @throws IllegalArgumentException with a message for the user that names the key
   */
  public static Policy compile(PolicySpec spec, Machine machine) {
    return new Policy(spec, machine);
  }

  /** {@code default}, {@code full} or {@code read-only}; null for any other name. */
  public static @Nullable PolicySpec builtIn(String name) {
    return switch (name) {
      case "default" -> PolicySpec.builder().build();
      case "full" -> PolicySpec.builder().mode(Mode.AUTO).build();
      case "read-only" ->
          PolicySpec.builder()
              .mode(Mode.PLAN)
              .shell(ShellAccess.OFF)
              .files(Map.of("*", FileAccess.RO))
              .deny(DataFile.lines("secret-files.txt"))
              .build();
      default -> null;
    };
  }

  public PolicySpec spec() {
    return spec;
  }

  /** What is valid but probably not meant, such as a rule that can never match. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(commands.warnings());
    spec.tools()
        .forEach(
            (tool, rule) -> {
              for (String domain : requireNonNullElse(rule.allowedDomains(), List.<String>of())) {
                if (Domains.isNoHost(domain)) {
                  warnings.add(
                      "tools."
                          + tool
                          + ".allowedDomains lists "
                          + Marks.quote(domain)
                          + ", which can never match: give a host name, such as example.com or *.example.com");
                }
              }
            });
    return warnings;
  }

  public Decision decide(Call call) {
    return decide(inspect(call), Standing.NONE);
  }

  /** The firewall stage. */
  public Inspection inspect(Call call) {
    return new Inspector(this, call, terms(call.name(), call.tool())).inspect();
  }

  /**
   * The same, for a server that tries several directories in turn: a path that leaves the first may
   * be taken from any of the others.
   */
  public Inspection inspect(Call call, List<String> starts) {
    Inspection strictest = inspect(starts.isEmpty() ? call : call.in(starts.get(0)));
    if (starts.size() > 1 && !strictest.allUnder(starts.get(0))) {
      for (String start : starts.subList(1, starts.size())) {
        Inspection other = inspect(call.in(start));
        strictest = other.verdict().compareTo(strictest.verdict()) > 0 ? other : strictest;
      }
    }
    return strictest;
  }

  /** Adds the mode table to the firewall's verdict. */
  public Decision decide(Inspection inspection, Standing standing) {
    return ModeTable.decide(inspection, standing);
  }

  /** Why no call to the tool could pass, so that it is not listed; null if one could. */
  public @Nullable Refusal unusable(String name, String tool, ToolSpec toolSpec, boolean confined) {
    return unusable(name, tool, toolSpec.kind(), confined);
  }

  @Nullable Refusal unusable(String name, String tool, ToolKind kind, boolean confined) {
    Refusal refusal =
        switch (kind) {
          case SHELL -> shellRefusal(confined);
          case TERMINAL ->
              spec.commands().allowlist()
                  ? new Refusal(
                      "commands.allowlist",
                      "This policy runs listed programs only, and so no terminal. Use a shell tool.")
                  : shellRefusal(confined);
          case OBSERVE, ACT ->
              spec.gui() == GuiAccess.ACT
                      || (spec.gui() == GuiAccess.OBSERVE && kind == ToolKind.OBSERVE)
                  ? null
                  : new Refusal(
                      "gui",
                      "This policy has `gui: "
                          + spec.gui()
                          + "`, and the tool needs `"
                          + kind
                          + "`. Ask an admin to change it.");
          case TUNNEL ->
              spec.tunnelTargets().isEmpty()
                  ? new Refusal(
                      "tunnelTargets",
                      "This policy allows no tunnel. Ask an admin to add the target to `tunnelTargets`.")
                  : null;
          case READ, EDIT, OTHER -> null;
        };
    return refusal == null ? planRefusal(terms(name, tool), kind) : refusal;
  }

  @Nullable Refusal planRefusal(ToolTerms tool, ToolKind kind) {
    return ModeTable.onlyLooks(kind) || mode(tool) != Mode.PLAN
        ? null
        : new Refusal(
            "mode.plan",
            "Mode plan only reads, and this call is of kind "
                + kind
                + ". Describe the change to your user instead.");
  }

  @Nullable Refusal shellRefusal(boolean confined) {
    if (spec.shell() == ShellAccess.OFF) {
      return new Refusal(
          "shell", "This policy has `shell: off`, so it runs no command. Use another tool.");
    }
    return spec.shell() == ShellAccess.SANDBOXED && !confined
        ? new Refusal(
            "shell",
            "This policy has `shell: sandboxed`, and no ceiling confines this server. Ask an admin to give it one.")
        : null;
  }

  public boolean hidesAnything() {
    return paths.hidesAnything();
  }

  Mode mode(ToolTerms tool) {
    return spec.mode() == Mode.PLAN || tool.mode() == null ? spec.mode() : tool.mode();
  }

  private ToolTerms terms(String name, String tool) {
    // The full name does not fix the upstream's own: a server's name may hold two underscores too.
    String key =
        name.endsWith(tool) && name.indexOf("__", 5) == name.length() - tool.length() - 2
            ? name
            : name + ' ' + tool;
    ToolTerms known = terms.get(key);
    if (known == null) {
      known = ToolTerms.of(spec, roots, name, tool);
      if (terms.size() < MOST_CACHED_TOOLS) {
        terms.put(key, known);
      }
    }
    return known;
  }
}
