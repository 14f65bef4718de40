package dev.toolgate.upstream.http;

import io.micronaut.http.client.netty.NettyClientCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.ReferenceCountUtil;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Tells a request's sender the moment before it is written, and on which connection. The HTTP
 * client offers neither, yet only so is "not sent" certain, and only so can a stream be closed.
 */
final class Departures implements NettyClientCustomizer {
  /** Marks a request on its way through the client. It is removed before the request leaves. */
  static final String HEADER = "toolgate-departure";

  private final Map<String, Predicate<Channel>> expected = new ConcurrentHashMap<>();
  private final AtomicLong tickets = new AtomicLong();

  /** Returns the header's value. The request is written only if the sender answers true. */
  String expect(Predicate<Channel> sender) {
    String ticket = Long.toString(tickets.incrementAndGet());
    expected.put(ticket, sender);
    return ticket;
  }

  void forget(String ticket) {
    expected.remove(ticket);
  }

  @Override
  public NettyClientCustomizer specializeForChannel(Channel channel, ChannelRole role) {
    return new NettyClientCustomizer() {
      @Override
      public void onStreamPipelineBuilt() {
        channel.pipeline().addLast(new Watcher());
      }
    };
  }

  private final class Watcher extends ChannelOutboundHandlerAdapter {
    private boolean vetoed;

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
      if (message instanceof HttpRequest request && request.headers().contains(HEADER)) {
        Predicate<Channel> sender = expected.remove(request.headers().get(HEADER));
        request.headers().remove(HEADER);
        vetoed |=
            sender == null || !context.channel().isActive() || !sender.test(context.channel());
      }
      if (vetoed) {
        ReferenceCountUtil.release(message);
        promise.tryFailure(new java.nio.channels.ClosedChannelException());
        var unused = context.close();
      } else {
        var unused = context.write(message, promise);
      }
    }
  }
}
