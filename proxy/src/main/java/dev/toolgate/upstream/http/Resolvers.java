package dev.toolgate.upstream.http;

import dev.toolgate.wire.Threads;
import io.netty.resolver.AddressResolver;
import io.netty.resolver.AddressResolverGroup;
import io.netty.resolver.InetNameResolver;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Looks names up as the operating system does, but not on an event loop, as Netty would. */
final class Resolvers extends AddressResolverGroup<InetSocketAddress> {

  private final Executor threads = Executors.newCachedThreadPool(Threads.daemon("dns"));

  @Override
  protected AddressResolver<InetSocketAddress> newResolver(EventExecutor loop) {
    return new InetNameResolver(loop) {
      @Override
      protected void doResolve(String host, Promise<InetAddress> promise) {
        answer(promise, () -> InetAddress.getByName(host));
      }

      @Override
      protected void doResolveAll(String host, Promise<List<InetAddress>> promise) {
        answer(promise, () -> List.of(InetAddress.getAllByName(host)));
      }
    }.asAddressResolver();
  }

  private <T> void answer(Promise<T> promise, Callable<T> lookUp) {
    threads.execute(
        () -> {
          try {
            promise.trySuccess(lookUp.call());
          } catch (Exception e) {
            promise.tryFailure(e);
          }
        });
  }
}
