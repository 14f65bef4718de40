package dev.toolgate.policy.rule;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.command.Invocation;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.SqlFacts;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.path.PathReport;
import dev.toolgate.policy.path.TooLarge;
import dev.toolgate.policy.sql.SqlEffects;
import dev.toolgate.policy.sql.SqlReader;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers what the firewall finds in one call. */
public final class CallReport {

  private static final int BYTES_PER_FINDING = 400;

  private final PathReport paths = new PathReport();
  private final List<String> urls = new ArrayList<>(0);
  final List<String> commands = new ArrayList<>(1);
  final List<CommandText> texts = new ArrayList<>(1);
  final List<Invocation> invocations = new ArrayList<>(0);
  final List<Supplier<Part>> parts = new ArrayList<>();

  /** Wrappers that write a file, for whose commands no rule has spoken yet. */
  final Set<Invocation> awaitingRule = new HashSet<>(0);

  private final Set<Finding> findings = new LinkedHashSet<>();
  int commandCharacters;
  boolean analysed = true;
  boolean parsed = true;
  boolean onlyReads = true;
  boolean anyUndecided;

  private @Nullable SqlReader sqlReader;
  private @Nullable SqlEffects sql;

  public void add(@Nullable Finding finding) {
    if (finding != null) {
      findings.add(finding);
    }
  }

  public void giveUp(TooLarge why) {
    analysed = false;
    add(why.finding());
  }

  /** Every finding so far, in the order in which they were made. */
  public Collection<Finding> findings() {
    return findings;
  }

  public PathReport paths() {
    return paths;
  }

  public List<String> urls() {
    return urls;
  }

  public SqlReader sqlReader() {
    sqlReader = sqlReader == null ? new SqlReader() : sqlReader;
    return sqlReader;
  }

  /** What the call's SQL does, for adding to. */
  public SqlEffects sql() {
    sql = sql == null ? new SqlEffects() : sql;
    return sql;
  }

  public boolean hasCommands() {
    return !commands.isEmpty();
  }

  public Exposure exposure() {
    return Exposure.of(invocations, analysed);
  }

  public boolean onlyReads() {
    return analysed && onlyReads;
  }

  /** Whether rules or presets {@code allow} or {@code confirm} every part of the commands. */
  public boolean coveredByRules() {
    return !parts.isEmpty() && !anyUndecided && awaitingRule.isEmpty();
  }

  /** Roughly the bytes of memory that it keeps, with its facts. */
  public long cost() {
    long cost = paths.cost() + (long) BYTES_PER_FINDING * findings.size();
    for (Invocation invocation : invocations) {
      cost += invocation.cost();
    }
    return cost;
  }

  public Facts facts(ToolKind kind, @Nullable String workspace, @Nullable String cwd, Risk risk) {
    return new Facts(
        kind,
        workspace,
        cwd,
        Lists.distinct(commands),
        Lists.distinct(Lists.map(parts, Supplier::get)),
        paths.uses(),
        paths.notes(),
        Lists.distinct(Lists.map(urls, Marks::show)),
        analysed,
        parsed,
        Set.copyOf(paths.hazards()),
        risk,
        sql == null ? SqlFacts.NONE : sql.facts());
  }
}
