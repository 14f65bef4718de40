package dev.toolgate.endpoint.stateless;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.protocol.Reply;

/** One of the requests with which a stateless client carries a call on: the first, or a retry. */
interface RoundTrip {
  void notify(String method, ObjectNode params);

  /** The reply is a result or a failure, in its stateless form. */
  void finish(Reply reply);
}
