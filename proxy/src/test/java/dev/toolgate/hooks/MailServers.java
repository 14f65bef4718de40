package dev.toolgate.hooks;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.testing.SelfSigned;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * GreenMail in plain text, which has no STARTTLS, behind two ports that add each kind of TLS. Their
 * certificate is for 127.0.0.1, and so not for localhost.
 */
final class MailServers implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  final GreenMail greenMail = new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());
  final String certificate;
  final ServerSocket implicit = new ServerSocket(0, 10, LOOPBACK);
  final ServerSocket startTls = new ServerSocket(0, 10, LOOPBACK);

  /**
   * A third port, with implicit TLS, only signs in. It answers each AUTH command as a test says.
   */
  final ServerSocket signInOnly = new ServerSocket(0, 10, LOOPBACK);

  final List<String> offered = new CopyOnWriteArrayList<>();
  volatile UnaryOperator<String> verdict = credentials -> "535 5.7.3 Authentication unsuccessful";

  private final SSLContext tls;

  MailServers() throws IOException, GeneralSecurityException {
    SelfSigned own = SelfSigned.create();
    certificate = own.pem();
    tls = own.tls();
    greenMail.start();
    greenMail.setUser("toolgate@example.com", "mailer", "mail-password");
    accept(implicit, false);
    accept(startTls, true);
    background(
        () -> {
          while (!signInOnly.isClosed()) {
            Socket client = signInOnly.accept();
            background(() -> signIn(client));
          }
        });
  }

  private interface Io {
    void run() throws IOException;
  }

  private static void background(Io work) {
    Threads.start(
        "mail-front",
        () -> {
          try {
            work.run();
          } catch (IOException e) {
            // The client has gone, or has refused the certificate.
          }
        });
  }

  private void accept(ServerSocket port, boolean plainFirst) {
    background(
        () -> {
          while (!port.isClosed()) {
            Socket client = port.accept();
            background(() -> relay(client, plainFirst));
          }
        });
  }

  private void signIn(Socket client) throws IOException {
    client.setTcpNoDelay(true);
    try (Socket secure = tls.getSocketFactory().createSocket(client, null, true)) {
      var lines = new BufferedReader(new InputStreamReader(secure.getInputStream(), US_ASCII));
      secure.getOutputStream().write("220 mail\r\n".getBytes(US_ASCII));
      boolean inMessage = false;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String answer = "250 OK";
        if (inMessage) {
          inMessage = !line.equals(".");
        } else if (line.startsWith("EHLO")) {
          answer = "250-mail\r\n250 AUTH PLAIN XOAUTH2";
        } else if (line.startsWith("AUTH")) {
          String credentials = new String(Base64.getDecoder().decode(line.split(" ")[2]), US_ASCII);
          offered.add(credentials);
          answer = verdict.apply(credentials);
        }
        if (!inMessage) {
          inMessage = line.equals("DATA");
          secure
              .getOutputStream()
              .write(((inMessage ? "354 Go on" : answer) + "\r\n").getBytes(US_ASCII));
        }
      }
    }
  }

  private void relay(Socket client, boolean plainFirst) throws IOException {
    try (client;
        Socket server = new Socket(LOOPBACK, greenMail.getSmtp().getPort())) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      if (plainFirst) {
        var lines = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
        var greeting = new BufferedReader(new InputStreamReader(server.getInputStream(), US_ASCII));
        client.getOutputStream().write((greeting.readLine() + "\r\n").getBytes(US_ASCII));
        assertThat(lines.readLine()).startsWith("EHLO");
        client.getOutputStream().write("250-mail\r\n250 STARTTLS\r\n".getBytes(US_ASCII));
        assertThat(lines.readLine()).isEqualTo("STARTTLS");
        client.getOutputStream().write("220 go on\r\n".getBytes(US_ASCII));
      }
      SSLSocket secure = (SSLSocket) tls.getSocketFactory().createSocket(client, null, true);
      secure.startHandshake();
      background(() -> server.getInputStream().transferTo(secure.getOutputStream()));
      secure.getInputStream().transferTo(server.getOutputStream());
    }
  }

  @Override
  public void close() throws IOException {
    implicit.close();
    startTls.close();
    signInOnly.close();
    greenMail.stop();
  }
}
