package dev.toolgate.cli;

import dev.toolgate.access.account.Enrolment;
import dev.toolgate.access.account.Recovery;
import dev.toolgate.access.credential.AuthenticatorOffer;
import dev.toolgate.access.credential.Links;
import dev.toolgate.problem.Problem;
import java.time.Clock;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toolgate users recover}: takes the configuration and the data, and no credential. */
@Command(
    name = "recover",
    description =
        "Gets a locked-out user back in, from the gateway's machine: prints a one-time link. The gateway may be running.")
final class UsersRecover implements Runnable {
  @Parameters(paramLabel = "NAME")
  private String name = "";

  @Option(
      names = "--terminal",
      description = "Set up an authenticator here and print an API token, in place of the link.")
  private boolean terminal;

  @Mixin private ConfigOption config;

  @Override
  public void run() {
    try (OfflineState stored = OfflineState.open(config.load())) {
      Recovery recovery =
          new Recovery(
              stored.database(),
              stored.sealer(),
              stored.settings(),
              stored.audit(),
              Clock.systemUTC());
      Links.Issued link = refusable(() -> recovery.link(name));
      if (terminal) {
        UsersEnrol.printToken(name, enrol(recovery.enrolment(), link.secret()));
      } else {
        UsersCommand.printLink(name, link.url().toString(), link.expiresAt().toString());
      }
    }
  }

  private static String enrol(Enrolment enrolment, String secret) {
    AuthenticatorOffer offer = enrolment.authenticatorOffer(secret);
    if (offer == null) {
      return enrolment.withToken(secret, "", "");
    }
    return UsersEnrol.scan(
        offer.uri(),
        offer.secret(),
        code -> refusable(() -> enrolment.withToken(secret, offer.ticket(), code)));
  }

  private static <T> T refusable(Supplier<T> step) {
    try {
      return step.get();
    } catch (Problem problem) {
      throw new Failure(problem.status() == 401 ? 1 : 2, problem.detail());
    }
  }
}
