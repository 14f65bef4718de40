package dev.toolgate.endpoint.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/** The HTTP form of one answer: a JSON body, or server-sent events. Used on its event loop. */
final class ResponseWriter {
  // Headers need no validation, since none holds a client's text.
  private static final HttpHeadersFactory HEADERS =
      DefaultHttpHeadersFactory.headersFactory().withValidation(false);
  private static final byte[] NOTHING = {};
  private static final byte[] EVENT_START = "event: message\ndata: ".getBytes(US_ASCII);
  private static final byte[] EVENT_END = "\n\n".getBytes(US_ASCII);
  private static final byte[] COMMENT = ": keep-alive\n\n".getBytes(US_ASCII);

  private final WriteQueue writeQueue;
  private final HttpVersion version;
  private final HttpHeaders headers = HEADERS.newHeaders();
  private boolean keepAlive;
  private boolean streaming;

  ResponseWriter(HttpRequest request, WriteQueue writeQueue) {
    this.writeQueue = writeQueue;
    version = request.protocolVersion();
    keepAlive = HttpUtil.isKeepAlive(request);
  }

  void header(CharSequence name, CharSequence value) {
    headers.set(name, value);
  }

  boolean keepsAlive() {
    return keepAlive;
  }

  void closeAfterwards() {
    keepAlive = false;
  }

  void startStream() {
    if (!streaming) {
      streaming = true;
      headers.set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_EVENT_STREAM);
      headers.set(HttpHeaderNames.CACHE_CONTROL, "no-store, no-transform");
      headers.set("X-Accel-Buffering", "no");
      startWithoutLength(200);
    }
  }

  void event(JsonNode message) {
    startStream();
    writeQueue.add(
        new JsonPieces(EVENT_START, message, EVENT_END),
        JsonPieces.weight(message, JsonPieces.PIECE));
  }

  void comment() {
    startStream();
    writeQueue.add(new DefaultHttpContent(Unpooled.wrappedBuffer(COMMENT)));
  }

  /** On a stream the status has been sent already, and the body is the last event. */
  void end(int status, @Nullable JsonNode body) {
    if (streaming) {
      if (body != null) {
        event(body);
      }
      writeQueue.add(LastHttpContent.EMPTY_LAST_CONTENT);
      return;
    }
    if (body == null) {
      whole(status, Unpooled.EMPTY_BUFFER);
      return;
    }
    headers.set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
    long weight = JsonPieces.weight(body, JsonPieces.PIECE);
    if (weight <= JsonPieces.PIECE) {
      ByteBuf content = writeQueue.buffer(weight);
      JsonPieces.writeWhole(body, content);
      whole(status, content);
    } else {
      startWithoutLength(status);
      writeQueue.add(new JsonPieces(NOTHING, body, NOTHING), weight);
      writeQueue.add(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }

  private void whole(int status, ByteBuf content) {
    headers.setInt(HttpHeaderNames.CONTENT_LENGTH, content.readableBytes());
    HttpUtil.setKeepAlive(headers, version, keepAlive);
    writeQueue.add(
        new DefaultFullHttpResponse(
            version,
            HttpResponseStatus.valueOf(status),
            content,
            headers,
            EmptyHttpHeaders.INSTANCE));
  }

  // HTTP/1.0, which nginx speaks to its upstreams by default, has no chunks.
  private void startWithoutLength(int status) {
    if (version.equals(HttpVersion.HTTP_1_0)) {
      keepAlive = false;
    } else {
      headers.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
    }
    HttpUtil.setKeepAlive(headers, version, keepAlive);
    writeQueue.add(new DefaultHttpResponse(version, HttpResponseStatus.valueOf(status), headers));
  }
}
