package dev.toolgate.hooks.chat;

import java.util.List;

/**
 * A chat message. A part that it lacks is empty.
 *
 * @param head Toolgate's own words, as are {@code foot} and {@code link}
 * @param verbatim text that an agent can influence, already escaped
 * @param thread the message that this one answers
 */
public record Post(
    String head, String verbatim, String foot, String link, List<Choice> buttons, String thread) {

  static Post plain(String text, String thread) {
    return new Post(text, "", "", "", List.of(), thread);
  }
}
