package dev.toolgate.serve;

import dev.toolgate.access.admin.KnownTools;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.policy.ToolName;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Notice;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import io.micronaut.context.annotation.Context;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns of a tool's name in a policy that matches no tool, since the limit beside it then holds for
 * nothing.
 */
@Context
final class ToolNameWarnings implements KnownTools {
  private static final Logger LOG = LoggerFactory.getLogger(ToolNameWarnings.class);

  private final Upstreams upstreams;
  private final Settings settings;
  private volatile boolean started;
  private Set<String> logged = Set.of();

  ToolNameWarnings(Upstreams upstreams, Settings settings, Database database) {
    this.upstreams = upstreams;
    this.settings = settings;
    upstreams
        .started()
        .doOnSuccess(done -> started = true)
        .subscribe(null, null, () -> database.background(this::log));
    settings.listen(config -> log());
    upstreams.listen(
        notice -> {
          if (notice instanceof Notice.ListChanged) {
            database.background(this::log);
          }
        });
  }

  @Override
  public List<String> warnings(PolicyConfig policy) {
    return warnings(policy, names());
  }

  private static List<String> warnings(PolicyConfig policy, List<ToolName> names) {
    return names.isEmpty() ? List.of() : policy.unknownTools(names);
  }

  /** None until every server has had its first chance to list its tools. */
  private List<ToolName> names() {
    return started ? upstreams.catalog().tools().stream().map(Tool::names).toList() : List.of();
  }

  private synchronized void log() {
    List<ToolName> names = names();
    Set<String> now = new LinkedHashSet<>();
    for (PolicyConfig policy : settings.current().policies().values()) {
      warnings(policy, names)
          .forEach(warning -> now.add("Policy " + policy.name() + ": " + Visible.line(warning)));
    }
    now.stream().filter(warning -> !logged.contains(warning)).forEach(LOG::warn);
    logged = now;
  }
}
