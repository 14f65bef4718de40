package dev.toolgate.hooks.chat;

/** What a person can answer. A button carries the word, so pressing it is the same as typing. */
public enum Choice {
  YES("y", "Approve"),
  ALWAYS("always", "Always"),
  NO("n", "Deny");

  private final String word;
  private final String label;

  Choice(String word, String label) {
    this.word = word;
    this.label = label;
  }

  String word() {
    return word;
  }

  String label() {
    return label;
  }
}
