package dev.toolgate.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real sshd on loopback, with its own keys and port, whose one key has a forced command. */
final class Sshd implements AutoCloseable {
  private final Path dir = Scratch.directory();
  private final int port = Http.freePort();
  private final Process process;

  Sshd(String forcedCommand) throws IOException {
    for (String key : List.of("host", "gateway")) {
      List<String> keygen =
          List.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", dir + "/" + key);
      assertThat(Peers.run(keygen, Map.of(), "").exit()).isZero();
    }
    Scratch.write(
        dir.resolve("keys"),
        "restrict,command=\""
            + forcedCommand
            + "\" "
            + Files.readString(dir.resolve("gateway.pub")));
    Scratch.write(dir.resolve("known"), "* " + Files.readString(dir.resolve("host.pub")));
    Scratch.write(
        dir.resolve("config"),
        """
        ListenAddress 127.0.0.1:%d
        HostKey DIR/host
        AuthorizedKeysFile DIR/keys
        AuthenticationMethods publickey
        StrictModes no
        PidFile none
        """
            .formatted(port)
            .replace("DIR", dir.toString()));
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root") && !Files.exists(Path.of("/run/sshd"))) {
      // As root, sshd needs /run/sshd. A private mount provides it without touching the real /run.
      command.addAll(
          List.of(
              "unshare",
              "-m",
              "sh",
              "-c",
              "mount -n -t tmpfs tmpfs /run && mkdir /run/sshd && exec \"$@\"",
              "-"));
    }
    command.addAll(List.of("/usr/sbin/sshd", "-D", "-e", "-f", dir + "/config"));
    Path log = dir.resolve("log");
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    await().untilAsserted(() -> assertThat(log).content().contains("Server listening"));
  }

  /** The command by which the gateway's key asks for {@code wanted}. */
  List<String> ssh(String... wanted) {
    List<String> command =
        new ArrayList<>(
            List.of("ssh", "-T", "-F", "none", "-p", "" + port, "-i", dir + "/gateway"));
    for (String option :
        List.of(
            "BatchMode=yes",
            "IdentitiesOnly=yes",
            "IdentityAgent=none",
            "UserKnownHostsFile=" + dir + "/known")) {
      command.addAll(List.of("-o", option));
    }
    command.add("127.0.0.1");
    command.addAll(List.of(wanted));
    return command;
  }

  @Override
  public void close() {
    Peers.kill(process);
  }
}
