package dev.toolgate.endpoint.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.testing.TestGateway;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** HTTP/1 by hand, for what a well-behaved client library will not do. */
final class RawSocket implements AutoCloseable {
  private final Socket socket = new Socket();
  private final InputStream in;

  /** The head is in lower case. */
  record Reply(int status, String head, String body) {}

  RawSocket(TestGateway gateway) throws IOException {
    socket.setReceiveBufferSize(64 << 10);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), gateway.port()));
    socket.setSoTimeout(20_000);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** A client's header lines, with {@code Host}. */
  static String headers(Mcp client) {
    return client.headers().entrySet().stream()
        .map(header -> header.getKey() + ": " + header.getValue() + "\r\n")
        .collect(joining("", "Host: localhost\r\n", ""));
  }

  RawSocket write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return this;
  }

  /** A reply's head alone. */
  Reply head() throws IOException {
    StringBuilder head = new StringBuilder();
    for (String line = line(); !line.isEmpty(); line = line()) {
      head.append(line.toLowerCase(Locale.ROOT)).append('\n');
    }
    return new Reply(Integer.parseInt(head.substring(9, 12)), head.toString(), "");
  }

  Reply read() throws IOException {
    Reply reply = head();
    Matcher length = Pattern.compile("content-length: (\\d+)").matcher(reply.head());
    StringBuilder body = new StringBuilder();
    if (length.find()) {
      body.append(text(Integer.parseInt(length.group(1))));
    } else if (reply.head().contains("chunked")) {
      for (String chunk = chunk(); !chunk.isEmpty(); chunk = chunk()) {
        body.append(chunk);
      }
    } else {
      body.append(untilClosed());
    }
    return new Reply(reply.status(), reply.head(), body.toString());
  }

  String chunk() throws IOException {
    String chunk = text(Integer.parseInt(line(), 16));
    line();
    return chunk;
  }

  String untilClosed() throws IOException {
    return text(Integer.MAX_VALUE);
  }

  boolean hasNews() throws IOException {
    return in.available() > 0;
  }

  private String text(int length) throws IOException {
    return new String(in.readNBytes(length), ISO_8859_1);
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0) {
        throw new EOFException();
      }
      line.append((char) c);
    }
    return line.toString().strip();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
