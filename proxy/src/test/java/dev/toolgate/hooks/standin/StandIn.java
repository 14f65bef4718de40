package dev.toolgate.hooks.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.json.Json;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A loopback server for HTTP, and for WebSockets under {@code /socket}, that records requests. */
public abstract class StandIn implements AutoCloseable {
  /** A request as it came. */
  public static final class Request {
    public final String method;
    public final String path;
    public final HttpHeaders headers;
    public final byte[] body;

    Request(FullHttpRequest request) {
      method = request.method().name();
      path = request.uri();
      headers = request.headers().copy();
      body = ByteBufUtil.getBytes(request.content());
    }

    public String text() {
      return new String(body, UTF_8);
    }

    public JsonNode json() {
      return Json.read(body);
    }
  }

  /** A response to give. */
  public record Reply(int status, String body, Map<String, String> headers) {
    public Reply(int status, Object body) {
      this(status, body.toString(), Map.of());
    }
  }

  /** The server's end of a WebSocket. */
  public record Peer(Channel channel, String path) {
    public void send(Object text) {
      channel.writeAndFlush(new TextWebSocketFrame(text.toString()));
    }

    public void close(int code, String reason) {
      channel.writeAndFlush(new CloseWebSocketFrame(code, reason));
    }
  }

  public final List<Request> requests = new CopyOnWriteArrayList<>();
  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final ExecutorService handlers =
      Executors.newCachedThreadPool(Threads.daemon("stand-in"));
  private final int port;

  protected StandIn() {
    Channel server =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel
                        .pipeline()
                        .addLast(
                            new HttpServerCodec(),
                            new HttpObjectAggregator(1 << 22),
                            new WebSocketServerProtocolHandler("/socket", true),
                            new Handler());
                  }
                })
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    port = ((InetSocketAddress) server.localAddress()).getPort();
  }

  /** May block. */
  protected abstract Reply answer(Request request) throws InterruptedException;

  protected void opened(Peer peer) {}

  protected void received(Peer peer, JsonNode message) {}

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  protected String socketUrl() {
    return "ws://127.0.0.1:" + port + "/socket";
  }

  @Override
  public void close() {
    handlers.shutdownNow();
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private final class Handler extends SimpleChannelInboundHandler<Object> {
    private Peer peer;

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof WebSocketServerProtocolHandler.HandshakeComplete handshake) {
        peer = new Peer(context.channel(), handshake.requestUri());
        opened(peer);
      }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
      if (message instanceof TextWebSocketFrame frame) {
        received(peer, Json.read(frame.text()));
      } else if (message instanceof FullHttpRequest http) {
        Request request = new Request(http);
        requests.add(request);
        handlers.execute(() -> respond(context.channel(), request));
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
      context.close();
    }

    private void respond(Channel channel, Request request) {
      try {
        Reply reply = answer(request);
        var response =
            new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(reply.status()),
                Unpooled.copiedBuffer(reply.body(), UTF_8));
        response.headers().set("Content-Length", response.content().readableBytes());
        reply.headers().forEach(response.headers()::set);
        channel.writeAndFlush(response);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
