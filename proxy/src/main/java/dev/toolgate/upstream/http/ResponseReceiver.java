package dev.toolgate.upstream.http;

import io.netty.handler.codec.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes one HTTP response as it arrives. */
interface ResponseReceiver {
  /** Asked just before the request is written. If false, it is not. */
  default boolean departing() {
    return true;
  }

  void head(HttpResponse response);

  /** No more is read until the future completes. */
  CompletableFuture<Void> data(byte[] bytes);

  /** The failure is null if the whole response has arrived. */
  void end(@Nullable String failure);
}
