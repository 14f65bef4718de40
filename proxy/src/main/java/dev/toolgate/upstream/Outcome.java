package dev.toolgate.upstream;

import dev.toolgate.protocol.Reply;

/** What became of a forwarded request. A reason holds no secret, and may be shown to the agent. */
public sealed interface Outcome {
  record Answered(Reply reply) implements Outcome {}

  /** The server has certainly not acted on the request. */
  record NotSent(String reason) implements Outcome {}

  /** The request was sent, and no answer came. */
  record Unknown(String reason) implements Outcome {}

  /** The server answered with more than a limit allows. */
  record TooLarge(String reason) implements Outcome {}
}
