package dev.toolgate.serve;

import dev.toolgate.config.ServerConfig;
import dev.toolgate.upstream.Notice;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import io.micronaut.context.annotation.Context;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns, once for each, of shell servers that can reach all that the gateway itself can. */
@Context
final class ShellWarning {
  private static final Logger LOG = LoggerFactory.getLogger(ShellWarning.class);

  private final Upstreams upstreams;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  ShellWarning(Upstreams upstreams) {
    this.upstreams = upstreams;
    upstreams.started().subscribe(null, null, this::look);
    upstreams.listen(
        notice -> {
          if (notice instanceof Notice.ListChanged) {
            look();
          }
        });
  }

  private void look() {
    for (Tool tool : upstreams.catalog().tools()) {
      ServerConfig server = tool.server();
      boolean shell = tool.spec().kind().runsCommands();
      boolean apart =
          tool.confined()
              || !server.local()
              || (server.ceiling() != null && server.ceiling().runAs() != null);
      if (shell && !apart && warned.add(server.name())) {
        LOG.warn(
            "The server {} runs commands unconfined, under Toolgate's own account. Command rules cannot see into a script, which could"
                + " read or change Toolgate's data. Give the server a ceiling with shell = \"sandboxed\" or runAs",
            server.name());
      }
    }
  }
}
