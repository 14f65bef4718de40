package dev.toolgate.hooks.standin;

import java.util.List;

/** A server that answers as a test tells it to. */
public final class Receiver extends StandIn {
  /** How to answer; it may block. */
  public interface Script {
    Reply answer(Request request) throws InterruptedException;
  }

  public volatile Script script = request -> new Reply(200, "{}");

  @Override
  protected Reply answer(Request request) throws InterruptedException {
    return script.answer(request);
  }

  /** The requests in whose path or body each of the words is. */
  public List<Request> with(String... words) {
    return requests.stream()
        .filter(
            request -> List.of(words).stream().allMatch((request.path + request.text())::contains))
        .toList();
  }
}
