package dev.toolgate.policy;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.CallRule;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.policy.model.ClientTools;
import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.path.PathSet;
import dev.toolgate.policy.path.PolicyPaths;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.rule.CommandJudge;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.tool.ClientProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A policy, compiled once. It is safe to share, and decides with no I/O but the {@link Disk}'s. */
public final class Policy {
  private static final int MOST_CACHED_TOOLS = 100_000;

  /** A hook can give any name, so few that no profile has are kept. */
  private static final int MOST_CACHED_UNKNOWN = 1_000;

  private final PolicySpec spec;
  private final List<CompiledRule> rules = new ArrayList<>();
  private final Machine machine;
  private final Map<ToolName, ToolTerms> terms = new ConcurrentHashMap<>();
  private final AtomicLong builtInNames = new AtomicLong();
  final PolicyPaths roots;
  final KindLimits kinds;
  final PathFirewall paths;
  final PathSet manualPaths;
  final TunnelTargets tunnels;
  final CommandJudge commands;
  final @Nullable String workspace;

  private Policy(PolicySpec spec, Machine machine) {
    this.spec = spec;
    this.machine = machine;
    kinds = new KindLimits(spec);
    PathNames names = new PathNames(machine.home());
    workspace = spec.workspace() == null ? null : names.absolute(spec.workspace(), Marks.UNKNOWN);
    roots = new PolicyPaths(names, machine.disk(), workspace);
    paths = new PathFirewall(spec, machine, roots);
    manualPaths = new PathSet(spec.manualOnPaths(), roots);
    tunnels = new TunnelTargets("tunnelTargets", spec.tunnelTargets());
    AllowedHosts.validate(requireNonNullElse(spec.sandbox().domains(), List.of()));
    commands = new CommandJudge(spec.commands(), paths, names);
    for (CallRule rule : spec.rules()) {
      rules.add(CompiledRule.of(rule, rules.size()));
    }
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

  public Machine machine() {
    return machine;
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

  /** Judges an action where it is not known who calls, or when. */
  public Evaluation evaluate(Action action, Target target, Caller caller) {
    return evaluate(action, target, caller, Circumstances.UNKNOWN);
  }

  /**
   * The one decision: it judges every reading of the action, and the strictest finding wins. The
   * connection is taken to have had nothing forwarded, until {@link Evaluation#given} says
   * otherwise.
   */
  public Evaluation evaluate(
      Action action, Target target, Caller caller, Circumstances circumstances) {
    Inspection own = inspect(action, target, target.directories());
    Target.Ceiling ceiling = target.ceiling();
    Inspection capped =
        ceiling == null ? null : ceiling.policy().inspect(action, target, starts(ceiling, action));
    if (capped != null) {
      // A device does not know who calls, and a ceiling means the same there as here.
      capped
          .terms()
          .rules()
          .judge(action, capped, Circumstances.UNKNOWN)
          .findings()
          .forEach(capped.report()::add);
    }
    RuleMatches matches = own.terms().rules().judge(action, own, circumstances);
    return new Evaluation(action, own, capped, matches, target, caller, Risk.NONE, List.of());
  }

  /** Why no call of the tool could pass, so that it is not listed. */
  public Optional<Finding> unusable(ToolName name, ToolKind kind, Target target, Caller caller) {
    if (!caller.scopes().contains(kind)) {
      return Optional.of(Evaluation.outOfScope(kind));
    }
    Target.Ceiling ceiling = target.ceiling();
    return unusable(name, kind, target)
        .or(
            () ->
                ceiling == null
                    ? Optional.empty()
                    : ceiling.policy().unusable(name, kind, target).map(Finding::ofCeiling));
  }

  private Optional<Finding> unusable(ToolName name, ToolKind kind, Target target) {
    ToolTerms tool = terms(name);
    return kinds
        .denial(
            kind,
            mode(tool),
            target.confined() || sandboxes(name, target),
            Finding.Kind.UNUSABLE_TOOL)
        .or(tool.rules()::denial);
  }

  private Inspection inspect(Action action, Target target, Target.Directories directories) {
    List<String> inTurn = Lists.map(directories.inTurn(), this::absolute);
    Set<String> starts = new LinkedHashSet<>(inTurn.subList(0, Math.min(1, inTurn.size())));
    if (inTurn.isEmpty() || (!directories.configured() && workspace != null)) {
      starts.add(absolute("."));
    }
    if (startsInWorkspace(action, target, starts)) {
      // Only a directory in `files` can be open to the sandbox beside the workspace.
      List<String> moved = new ArrayList<>(starts);
      moved.add(spec.files() == null ? 0 : moved.size(), absolute("."));
      starts = new LinkedHashSet<>(moved);
    }
    Inspection first = inspect(action, target, starts);
    if (inTurn.size() < 2 || paths.allUnder(first.report().paths(), inTurn.get(0))) {
      return first;
    }
    starts.addAll(inTurn);
    return inspect(action, target, starts);
  }

  /**
   * A sandboxed command starts in the workspace if its server's directory is outside the sandbox.
   */
  private boolean startsInWorkspace(Action action, Target target, Set<String> starts) {
    return sandboxes(action.name(), target)
        && (action.spec().kind().runsCommands() || action.spec().takes(Role.COMMAND))
        && !SandboxTerms.asksToLeave(action)
        && !(starts.iterator().next() + "/")
            .startsWith("/".equals(workspace) ? "/" : workspace + "/");
  }

  private Inspection inspect(Action action, Target target, Collection<String> starts) {
    return new Inspector(this, action, target, terms(action.name())).inspect(List.copyOf(starts));
  }

  /** A shell starts a relative path at its own directory, and nowhere else. */
  private static List<String> starts(Target.Ceiling ceiling, Action action) {
    List<String> others = action.spec().kind().runsCommands() ? List.of() : ceiling.served();
    return Stream.concat(Stream.of(ceiling.cwd()), others.stream())
        .map(ceiling.policy()::absolute)
        .toList();
  }

  private String absolute(String directory) {
    return roots.names().absolute(directory, requireNonNullElse(workspace, Marks.UNKNOWN));
  }

  public boolean hidesAnything() {
    return paths.hidesAnything();
  }

  /** Whether {@code deny} hides a path, by its name alone. A relative one may start anywhere. */
  public boolean hidesByName(String path) {
    return paths.hidesAnything() && paths.hides(path, Marks.UNKNOWN, Site.REMOTE);
  }

  /** Whether a path is closed because it holds credentials or variables, by its name alone. */
  public boolean protectsSecretsIn(String path) {
    return paths.protectsSecretsIn(roots.names().absolute(Marks.clean(path), Marks.UNKNOWN));
  }

  /** The policy's workspace as an absolute path, if it has one. */
  public @Nullable String workspace() {
    return workspace;
  }

  /** The policy's and the ceiling's workspace, or with neither, a local server's directories. */
  public List<String> workspaces(Target target) {
    Target.Ceiling ceiling = target.ceiling();
    List<String> named = new ArrayList<>(2);
    for (String each :
        new String[] {workspace, ceiling == null ? null : ceiling.policy().workspace}) {
      if (each != null && !named.contains(each)) {
        named.add(each);
      }
    }
    return named.isEmpty() && target.local()
        ? Lists.map(target.directories().inTurn(), this::absolute)
        : named;
  }

  /** Whether soft asks about the action, and its confinement, are left to the client. */
  boolean defers(Action action) {
    return action.name().builtIn() && spec.clientTools() == ClientTools.DEFER;
  }

  /**
   * Whether Toolgate runs this server's commands in the policy's own sandbox. A device has its own.
   */
  public boolean sandboxes(ToolName tool, Target target) {
    return spec.shell() == ShellAccess.SANDBOXED
        && workspace != null
        && target.local()
        && !tool.builtIn()
        && !(target.confined() && target.ceiling() == null);
  }

  boolean workspaceHoldsHome() {
    return workspace != null
        && (workspace.equals("/") || (machine.home() + "/").startsWith(workspace + "/"));
  }

  Mode mode(ToolTerms tool) {
    return spec.mode() == Mode.PLAN || tool.mode() == null ? spec.mode() : tool.mode();
  }

  ToolTerms terms(ToolName name) {
    ToolTerms known = terms.get(name);
    if (known == null) {
      known = ToolTerms.of(spec, roots, rules, name);
      if (terms.size() < MOST_CACHED_TOOLS
          && (!name.builtIn()
              || builtInNames.incrementAndGet() <= MOST_CACHED_UNKNOWN
              || ClientProfile.byTool().containsKey(name.own()))) {
        terms.put(name, known);
      }
    }
    return known;
  }
}
