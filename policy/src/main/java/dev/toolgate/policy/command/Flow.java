package dev.toolgate.policy.command;

import org.jspecify.annotations.Nullable;

/**
 * What a command prints or is fed.
 *
 * @param text null if it is not known
 * @param download whether it comes from the network
 */
record Flow(@Nullable String text, boolean download) {
  static final Flow NONE = new Flow("", false);
  static final Flow UNKNOWN = new Flow(null, false);

  private static final int LONGEST_JOINED = 4096;

  static Flow of(String text) {
    return new Flow(text, false);
  }

  Flow then(Flow next) {
    if (text != null && text.isEmpty() && !download) {
      return next;
    }
    boolean known =
        text != null && next.text != null && text.length() + next.text.length() < LONGEST_JOINED;
    return new Flow(known ? text + next.text : null, download || next.download);
  }
}
