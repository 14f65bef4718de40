package dev.toolgate.endpoint.http;

import dev.toolgate.access.Connections;
import dev.toolgate.admission.Admission;
import dev.toolgate.gate.call.MemoryRefusals;
import dev.toolgate.store.Scheduler;
import io.micronaut.context.BeanProvider;
import io.micronaut.context.annotation.Context;
import io.micronaut.core.util.SupplierUtil;
import io.micronaut.http.netty.channel.ChannelPipelineCustomizer;
import io.micronaut.http.server.netty.NettyServerCustomizer;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Gives each of the server's sockets an {@link McpHandler}, and runs one timer for them all. */
@Context
public final class McpSockets {
  /** The unit of every time-out here. One timer for all is cheaper than one for each request. */
  private static final Duration TICK = Duration.ofSeconds(5);

  private final Set<McpHandler> open = ConcurrentHashMap.newKeySet();

  McpSockets(
      NettyServerCustomizer.Registry server,
      McpAuthenticator authenticator,
      McpRoutes routes,
      BeanProvider<ClientRoutes> hooks,
      Connections connections,
      Scheduler scheduler,
      Admission admission,
      MemoryRefusals refusals) {
    HandlerServices services =
        new HandlerServices(
            authenticator, routes, SupplierUtil.memoized(hooks::get), admission, refusals, open);
    server.register(
        new NettyServerCustomizer() {
          @Override
          public NettyServerCustomizer specializeForChannel(Channel channel, ChannelRole role) {
            if (role == ChannelRole.LISTENER) {
              channel.pipeline().addFirst(new AcceptPacer());
            }
            return role == ChannelRole.CONNECTION ? new Installer(channel, services) : this;
          }
        });
    scheduler.every(TICK, "keep time for /mcp", this::tick);
    connections.listen(() -> onEach(McpHandler::confirm));
  }

  /** Whether any request to {@code /mcp} is still unanswered. */
  public boolean busy() {
    return open.stream().anyMatch(McpHandler::busy);
  }

  void tick() {
    onEach(McpHandler::tick);
  }

  private void onEach(Consumer<McpHandler> action) {
    open.forEach(socket -> socket.later(() -> action.accept(socket)));
  }

  private record Installer(Channel channel, HandlerServices services)
      implements NettyServerCustomizer {
    @Override
    public void onStreamPipelineBuilt() {
      channel
          .pipeline()
          .addAfter(
              ChannelPipelineCustomizer.HANDLER_HTTP_SERVER_CODEC, "mcp", new McpHandler(services));
    }
  }
}
