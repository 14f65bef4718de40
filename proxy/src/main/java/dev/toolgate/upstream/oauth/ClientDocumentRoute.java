package dev.toolgate.upstream.oauth;

import dev.toolgate.api.Bodies;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;

/** Describes the gateway to an authorization server that knows clients by their address. */
@Controller(Registration.DOCUMENT)
final class ClientDocumentRoute {
  private final SignIns signIns;

  ClientDocumentRoute(SignIns signIns) {
    this.signIns = signIns;
  }

  @Get
  HttpResponse<byte[]> describe() {
    return Bodies.ok(Registration.document(signIns.callback()));
  }
}
